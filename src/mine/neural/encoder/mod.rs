//! BERT: from the words of a graph to a vector for each.

mod fused;
mod hub;
mod layer;
mod pieces;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use candle_core::{DType, Device, Tensor, Var};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Deserialize;

use self::hub::{CONFIG, Source, TOKENIZER, WEIGHTS};
use self::layer::{Affine, Layer};
use self::pieces::Pieces;
pub(super) use self::pieces::Sequence;
use crate::mine::MAX_MINED_WORDS;
use crate::{Error, Progress, Result};

/// The pieces that one thread encodes at a time: enough to pay for reading the weights, and few
/// enough to stay in the cache.
const BATCH_PIECES: usize = 512;

/// What `config.json` says.
#[derive(Clone, Copy, Deserialize)]
struct Config {
    vocab_size: usize,
    hidden_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    intermediate_size: usize,
    max_position_embeddings: usize,
    type_vocab_size: usize,
    layer_norm_eps: Option<f32>,
}

impl Config {
    fn parse(json: &[u8]) -> std::result::Result<Self, String> {
        let unreadable = |cause| format!("this is no encoder's configuration: {cause}");
        let fields: serde_json::Value = serde_json::from_slice(json).map_err(unreadable)?;
        for (field, wanted) in
            [("model_type", "bert"), ("hidden_act", "gelu"), ("position_embedding_type", "absolute")]
        {
            if let Some(found) = fields.get(field).filter(|&found| found != wanted) {
                return Err(format!(
                    "{field} is {found}, and only \"{wanted}\" is supported. Choose a BERT model"
                ));
            }
        }
        let config: Self = serde_json::from_value(fields).map_err(unreadable)?;
        if [config.hidden_size, config.intermediate_size, config.type_vocab_size].contains(&0)
            || !config.hidden_size.is_multiple_of(config.num_attention_heads)
        {
            return Err("a size is 0, or the attention heads do not divide hidden_size".into());
        } else if config.max_position_embeddings < MAX_MINED_WORDS + 2 {
            return Err(format!("max_position_embeddings must be at least {}", MAX_MINED_WORDS + 2));
        }
        Ok(config)
    }
}

/// Takes the tensors that the encoder needs out of a checkpoint.
struct Taker<'a> {
    path: &'a Path,
    stored: HashMap<String, Tensor>,
    taken: BTreeMap<String, Tensor>,
    /// `None` for a frozen encoder.
    variables: Option<Vec<Var>>,
}

impl Taker<'_> {
    fn constant(&mut self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let fault = |cause| Error::input(self.path.display(), None, cause);
        let tensor = super::stored::take_tensor(&mut self.stored, name, self.path)?;
        if tensor.dims() != shape {
            return Err(fault(format!("{name} is {:?}, where {CONFIG} makes it {shape:?}", tensor.dims())));
        }
        let tensor = tensor.to_dtype(DType::F32)?;
        self.taken.insert(name.to_owned(), tensor.clone());
        Ok(tensor)
    }

    fn tunable(&mut self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let tensor = self.constant(name, shape)?;
        let Some(variables) = &mut self.variables else { return Ok(tensor) };
        let variable = Var::from_tensor(&tensor)?;
        self.taken.insert(name.to_owned(), variable.as_tensor().clone());
        variables.push(variable.clone());
        Ok(variable.into_inner())
    }

    fn affine(&mut self, name: &str, shape: &[usize]) -> Result<Affine> {
        let weight = self.tunable(&format!("{name}.weight"), shape)?;
        Ok(Affine { weight, bias: self.tunable(&format!("{name}.bias"), &shape[..1])? })
    }

    fn layer(&mut self, number: usize, config: Config, epsilon: f32) -> Result<Layer> {
        let (width, wide) = (config.hidden_size, config.intermediate_size);
        let mut affine =
            |name: &str, shape: &[usize]| self.affine(&format!("encoder.layer.{number}.{name}"), shape);
        let [query, key, value] =
            ["query", "key", "value"].map(|name| affine(&format!("attention.self.{name}"), &[width, width]));
        Ok(Layer {
            projections: [query?, key?, value?],
            merge: affine("attention.output.dense", &[width, width])?,
            first_norm: affine("attention.output.LayerNorm", &[width])?,
            widen: affine("intermediate.dense", &[wide, width])?,
            narrow: affine("output.dense", &[width, wide])?,
            second_norm: affine("output.LayerNorm", &[width])?,
            heads: config.num_attention_heads,
            epsilon,
        })
    }
}

/// A BERT model with its tokenizer.
pub struct Encoder {
    pieces: Pieces,
    /// Of pieces, of positions and of segments. Fine-tuning leaves them alone: they are half of a
    /// small model, and a step touches few of their rows.
    embeddings: [Tensor; 3],
    norm: Affine,
    epsilon: f32,
    layers: Vec<Layer>,
    /// What is saved: the configuration and the tokenizer as they came, and the weights.
    texts: [Vec<u8>; 2],
    weights: BTreeMap<String, Tensor>,
    /// The weights that training changes.
    pub(super) variables: Vec<Var>,
}

impl Encoder {
    /// Loads the encoder in a folder, or else the one of that name on Hugging Face.
    ///
    /// ```no_run
    /// use aserdex::mine::neural::Encoder;
    ///
    /// let encoder = Encoder::load("google-bert/bert-base-uncased", &aserdex::Silent)?;
    /// assert_eq!(encoder.vectors(&["dogs", "bark"])?[1].len(), 768);
    /// # Ok::<(), aserdex::Error>(())
    /// ```
    pub fn load(name: &str, progress: &dyn Progress) -> Result<Self> {
        Self::for_training(name, false, progress)
    }

    pub(super) fn for_training(name: &str, fine_tune: bool, progress: &dyn Progress) -> Result<Self> {
        Self::read(&Source::named(name)?, fine_tune, progress)
    }

    pub(super) fn open(folder: &Path) -> Result<Self> {
        Self::read(&Source::Folder(folder), false, &crate::Silent)
    }

    fn read(source: &Source<'_>, fine_tune: bool, progress: &dyn Progress) -> Result<Self> {
        let read = |file| {
            let path = source.file(file, progress)?;
            fs::read(&path).map_err(Error::io(&path)).map(|bytes| (path, bytes))
        };
        let (path, config_text) = read(CONFIG)?;
        let config =
            Config::parse(&config_text).map_err(|cause| Error::input(path.display(), None, cause))?;
        let (path, tokenizer_text) = read(TOKENIZER)?;
        let pieces = Pieces::new(&path, &tokenizer_text, config.vocab_size, config.max_position_embeddings)?;

        let (path, bytes) = read(WEIGHTS)?;
        let stored = candle_core::safetensors::load_buffer(&bytes, &Device::cuda_if_available(0)?).map_err(
            |cause| Error::input(path.display(), None, format!("this is not safetensors: {cause}")),
        )?;
        // The original checkpoints have TensorFlow's names, under those of a pretraining model.
        let renamed = |name: &str| {
            name.trim_start_matches("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")
        };
        let stored = stored.into_iter().map(|(name, tensor)| (renamed(&name), tensor)).collect();
        let mut taker =
            Taker { path: &path, stored, taken: BTreeMap::new(), variables: fine_tune.then(Vec::new) };
        let [words, positions, segments] = [
            ("word", config.vocab_size),
            ("position", config.max_position_embeddings),
            ("token_type", config.type_vocab_size),
        ]
        .map(|(name, rows)| {
            taker.constant(&format!("embeddings.{name}_embeddings.weight"), &[rows, config.hidden_size])
        });
        let epsilon = config.layer_norm_eps.unwrap_or(1e-12);
        Ok(Self {
            pieces,
            embeddings: [words?, positions?, segments?],
            norm: taker.affine("embeddings.LayerNorm", &[config.hidden_size])?,
            epsilon,
            layers: (0..config.num_hidden_layers)
                .map(|number| taker.layer(number, config, epsilon))
                .try_collect()?,
            texts: [config_text, tokenizer_text],
            weights: taker.taken,
            variables: taker.variables.unwrap_or_default(),
        })
    }

    /// Writes a folder that `transformers` can read too.
    pub(super) fn save(&self, folder: &Path) -> Result<()> {
        for (name, text) in [CONFIG, TOKENIZER].iter().zip(&self.texts) {
            fs::write(folder.join(name), text).map_err(Error::io(&folder.join(name)))?;
        }
        super::stored::save_tensors(
            self.weights.iter().map(|(name, tensor)| (&**name, tensor)),
            &folder.join(WEIGHTS),
        )
    }

    /// A vector for each word of a text: the mean of the last layer over the word's pieces.
    pub fn vectors(&self, words: &[&str]) -> Result<Vec<Vec<f32>>> {
        Ok(self.infer(&[&self.sequence(words)?])?.to_vec2()?)
    }

    /// The length of a vector.
    pub(super) fn width(&self) -> usize {
        self.norm.bias.elem_count()
    }

    pub(super) fn device(&self) -> &Device {
        self.norm.bias.device()
    }

    pub(super) fn sequence(&self, words: &[&str]) -> Result<Sequence> {
        self.pieces.sequence(words)
    }

    /// The vectors of the words of some sequences, end to end, in a form that can be differentiated.
    /// It is fastest if they are in order of length.
    pub(super) fn forward(&self, sequences: &[&Sequence]) -> Result<Tensor> {
        let lengths = lengths(sequences);
        let rows = self
            .layers
            .iter()
            .try_fold(self.embed(sequences)?, |rows, layer| layer.forward(&rows, &lengths))?;
        by_word(&rows, sequences)
    }

    /// The same, for inference.
    pub(super) fn infer(&self, sequences: &[&Sequence]) -> Result<Tensor> {
        if !self.device().is_cpu() {
            return Ok(self.forward(sequences)?.detach());
        }
        let (embedded, lengths) = (self.embed(sequences)?, lengths(sequences));
        let (mut rows, mut scratch) = (embedded.flatten_all()?.to_vec1()?, fused::Scratch::default());
        self.layers.iter().try_for_each(|layer| layer.forward_in_place(&mut rows, &lengths, &mut scratch))?;
        by_word(&Tensor::from_vec(rows, embedded.shape(), self.device())?, sequences)
    }

    /// Encodes each sequence once, in batches of like length on all threads. `work` gets the numbers
    /// of a batch's sequences and their words' vectors.
    pub(super) fn each_batch<T: Send>(
        &self,
        sequences: &[Sequence],
        progress: &dyn Progress,
        work: impl Fn(&[usize], Tensor) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut order = (0..sequences.len()).collect_vec();
        order.sort_by_key(|&at| sequences[at].ids.len());
        let mut pieces = 0;
        let is_full = |&at: &usize| {
            pieces += sequences[at].ids.len();
            (pieces >= BATCH_PIECES).then(|| pieces = 0).is_some()
        };
        let batches = order.split_inclusive(is_full).collect_vec();
        let encode = |batch: &&[usize]| {
            let done = work(batch, self.infer(&batch.iter().map(|&at| &sequences[at]).collect_vec())?)?;
            progress.advance(batch.len() as u64).map(|()| done)
        };
        batches.par_iter().with_max_len(1).map(encode).collect()
    }

    fn embed(&self, sequences: &[&Sequence]) -> Result<Tensor> {
        let [words, positions, segments] = &self.embeddings;
        let ids = sequences.iter().flat_map(|sequence| sequence.ids.iter().copied());
        let places = sequences.iter().flat_map(|sequence| 0..sequence.ids.len() as u32);
        let rows = (words.index_select(&Tensor::from_iter(ids, self.device())?, 0)?
            + positions.index_select(&Tensor::from_iter(places, self.device())?, 0)?)?;
        Ok(self.norm.norm(&rows.broadcast_add(&segments.get(0)?)?, self.epsilon)?)
    }
}

fn lengths(sequences: &[&Sequence]) -> Vec<usize> {
    sequences.iter().map(|sequence| sequence.ids.len()).collect()
}

/// From a row for each piece to a row for each word.
fn by_word(rows: &Tensor, sequences: &[&Sequence]) -> Result<Tensor> {
    let (mut words, mut start) = (super::groups::Groups::default(), 0);
    for sequence in sequences {
        sequence.bounds.windows(2).for_each(|word| words.push(start + word[0]..start + word[1]));
        start += sequence.ids.len();
    }
    Ok(words.means(rows)?)
}
