//! Tensors in safetensors files.

use std::collections::HashMap;
use std::path::Path;

use candle_core::Tensor;

use crate::{Error, Result};

impl From<candle_core::Error> for Error {
    fn from(cause: candle_core::Error) -> Self {
        Self::Invalid(format!("the neural ranker failed: {cause}"))
    }
}

pub fn save_tensors<'a>(tensors: impl IntoIterator<Item = (&'a str, &'a Tensor)>, path: &Path) -> Result<()> {
    let tensors = tensors.into_iter().map(|(name, tensor)| (name, tensor.clone())).collect();
    candle_core::safetensors::save(&tensors, path).map_err(|cause| Error::input(path.display(), None, cause))
}

/// Takes a tensor out of those that were read from `path`.
pub fn take_tensor(stored: &mut HashMap<String, Tensor>, name: &str, path: &Path) -> Result<Tensor> {
    stored
        .remove(name)
        .ok_or_else(|| Error::input(path.display(), None, format!("it lacks the weight {name}")))
}
