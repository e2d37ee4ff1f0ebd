//! From words to word pieces. Each word is cut up alone, so a piece belongs to a position, however
//! often its spelling recurs in the graph.

use std::path::Path;

use tokenizers::Tokenizer;

use crate::{Error, Result};

/// The words of a graph as an encoder reads them.
pub struct Sequence {
    /// `[CLS]`, the pieces, `[SEP]`.
    pub ids: Vec<u32>,
    /// Where each word's pieces begin, and where the last one's end.
    pub bounds: Vec<usize>,
}

impl Sequence {
    pub fn words(&self) -> usize {
        self.bounds.len() - 1
    }
}

pub struct Pieces {
    tokenizer: Tokenizer,
    /// `[CLS]`, `[SEP]` and `[UNK]`.
    marks: [u32; 3],
    /// The most pieces that fit between the first two.
    room: usize,
}

impl Pieces {
    /// A tokenizer for an encoder with so many `pieces` and `positions`.
    pub fn new(path: &Path, json: &[u8], pieces: usize, positions: usize) -> Result<Self> {
        let fault = |cause: String| Error::input(path.display(), None, cause);
        let mut tokenizer =
            Tokenizer::from_bytes(json).map_err(|cause| fault(format!("this is no tokenizer: {cause}")))?;
        tokenizer.with_padding(None).with_truncation(None).map_err(|cause| fault(cause.to_string()))?;
        if tokenizer.get_vocab(true).values().any(|&id| id as usize >= pieces) {
            return Err(fault(format!(
                "it has more pieces than the encoder's {pieces}, so it is another model's"
            )));
        }
        let [start, end, unknown] = ["[CLS]", "[SEP]", "[UNK]"].map(|mark| {
            tokenizer.token_to_id(mark).ok_or_else(|| fault(format!("it has no {mark}, so it is not BERT's")))
        });
        Ok(Self { marks: [start?, end?, unknown?], tokenizer, room: positions - 2 })
    }

    /// Every word gets a piece. If they have too many for the encoder, the longest lose their ends.
    pub fn sequence(&self, words: &[&str]) -> Result<Sequence> {
        if words.len() > self.room {
            return Err(Error::Limit { what: "words in a graph for this encoder", limit: self.room as u64 });
        }
        let cut = |&word: &&str| {
            self.tokenizer
                .encode_fast(word, false)
                .map_err(|cause| Error::Invalid(format!("the tokenizer cannot read `{word}`: {cause}")))
        };
        let words = words.iter().map(cut).collect::<Result<Vec<_>>>()?;
        let fits = words.iter().map(|pieces| pieces.len().max(1)).sum::<usize>() <= self.room;
        let most = if fits { self.room } else { self.room / words.len() };
        let [start, end, unknown] = self.marks;
        let (mut ids, mut bounds) = (vec![start], vec![1]);
        for pieces in &words {
            ids.extend(pieces.get_ids().iter().take(most).chain(pieces.is_empty().then_some(&unknown)));
            bounds.push(ids.len());
        }
        ids.push(end);
        Ok(Sequence { ids, bounds })
    }
}
