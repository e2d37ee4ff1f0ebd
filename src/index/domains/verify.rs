//! Whether the terms, the tables and the model agree with each other and with the manifest.

use index_format::domains::{NO_ROW, Table, TermId};

use crate::{Index, Result};

impl Index {
    /// Checks every cross-reference of the parts that GOD reads.
    pub fn verify_domains(&self) -> Result<()> {
        let (parts, described) = (&self.domains, &self.description.domains);
        parts.phrase_records.verify(described.phrases as usize)?;
        parts.verb_records.verify(described.verbs as usize)?;
        for term in (self.description.counts.words as u32..self.term_count() as u32).map(TermId) {
            if self.phrase(self.term_text(term)?)? != Some(term)
                || self.word_text(self.term_head(term)?).is_err()
            {
                return Err(parts
                    .phrase_records
                    .damaged(format!("term {} does not agree with the dictionaries", term.0))
                    .into());
            }
        }
        for (table, cells) in Table::ALL.into_iter().zip([described.sv, described.vo, described.svo]) {
            self.verify_table(table, cells)?;
        }
        self.verify_model()
    }

    fn verify_table(&self, table: Table, expected: u64) -> Result<()> {
        let (tables, terms, verbs) =
            (self.tables()?, self.term_count() as u32, self.description.domains.verbs as u32);
        // Cells and holders list the same links in two orders, so their sums of hashes are equal.
        let hash = |term: u32, id: u32| {
            xxhash_rust::xxh3::xxh3_64(&(u64::from(term) << 32 | u64::from(id)).to_le_bytes())
        };
        let (mut cells, mut in_range, mut balance) = (0, true, 0);
        for term in 0..terms {
            let mut previous = None;
            tables.each_cell(table, TermId(term), |cell| {
                cells += 1;
                in_range &= cell.object.0 < terms && cell.verb.0 < verbs && cell.count > 0.0;
                in_range &= table != Table::Svo || cell.sv_count.min(cell.vo_count) > 0.0;
                let id = table.leading_id(&cell);
                if previous.replace(id) != Some(id) {
                    balance ^= hash(term, id);
                }
            })?;
        }
        for id in 0..if table == Table::Svo { terms } else { verbs } {
            balance =
                tables.holders(table, id)?.iter().fold(balance, |balance, term| balance ^ hash(term.0, id));
        }
        if cells != expected || !in_range || balance != 0 {
            return Err(self.table_error(format!(
                "the rows of `{}` do not agree with the manifest or each other",
                table.name()
            )));
        }
        Ok(())
    }

    fn verify_model(&self) -> Result<()> {
        let (Some(model), Some(described)) = (self.domain_model(), &self.description.domains.model) else {
            return Ok(());
        };
        let parts = &self.domains.model;
        let (terms, dimensions) = (described.terms as usize, described.dimensions as usize);
        parts.rows.verify(self.term_count())?;
        parts.terms.verify(terms)?;
        parts.scales.verify(terms)?;
        parts.singular_values.verify(dimensions)?;
        if dimensions == 0 && terms > 0 {
            return Err(parts.singular_values.damaged("the model has terms but no dimension").into());
        }
        parts.coarse.verify(terms * dimensions)?;
        parts.fine.verify(terms * dimensions.div_ceil(2))?;
        let rows = parts.rows.all()?;
        if rows.iter().filter(|&&row| row != NO_ROW).count() as u64 != described.terms {
            return Err(parts.rows.damaged("it names rows that the model lacks").into());
        }
        for (row, &term) in (0..).zip(model.terms()?) {
            if rows.get(term.at()) != Some(&row) {
                return Err(parts.terms.damaged(format!("row {row} is not the row of its term")).into());
            }
            if !model.vector(term)?.is_some_and(|vector| (vector.dot(&vector.to_vec()) - 1.0).abs() < 1e-3) {
                return Err(parts.scales.damaged(format!("row {row} does not have unit length")).into());
            }
        }
        Ok(())
    }
}
