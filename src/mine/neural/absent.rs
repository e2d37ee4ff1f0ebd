//! Stands in where the cargo feature `neural` is off. Neither type has a value.

use index_format::{Folder, FolderWriter};

use crate::mine::matches::Task;
use crate::mine::rank::{Miner, Scored};
use crate::mine::{LearnOptions, Model};
use crate::{Error, Index, Progress, Result};

const REMEDY: &str =
    "this aserdex was built without the cargo feature `neural`. Install it with its default features";

pub enum Learner {}

impl Learner {
    pub fn prepare(_: &LearnOptions, _: &dyn Progress) -> Result<Self> {
        Err(Error::Invalid(format!("--ranker neural is not available: {REMEDY}")))
    }

    pub fn learn(
        self,
        _: &Index,
        _: &Model,
        _: &FolderWriter,
        _: &LearnOptions,
        _: &dyn Progress,
    ) -> Result<Reranker> {
        match self {}
    }
}

pub enum Reranker {}

impl Reranker {
    pub fn open(tables: &Folder) -> Result<Option<Self>> {
        if super::is_in(tables) {
            return Err(Error::Invalid(format!("the model has a neural ranker, but {REMEDY}")));
        }
        Ok(None)
    }

    pub fn reach(&self) -> (usize, f64) {
        match *self {}
    }

    pub fn rerank(&self, _: &Miner<'_>, _: &[Task], _: &mut [Scored], _: &dyn Progress) -> Result<()> {
        match *self {}
    }
}
