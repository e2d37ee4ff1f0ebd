//! The terms, the relation tables and the domain model.

use index_format::Folder;

pub(crate) struct Domains {}

impl Domains {
    pub fn open(_folder: &Folder) -> Self {
        Self {}
    }
}
