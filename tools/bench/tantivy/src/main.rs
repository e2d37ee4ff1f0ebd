//! `tantivy-peer index FOLDER LEMMAS` and `tantivy-peer find FOLDER QUERIES`, each of which prints its
//! timing. Both files have a line of lemmas for each item. RAYON_NUM_THREADS sets the threads.

#[path = "../../driver/clock.rs"]
mod clock;

use std::error::Error;

use rayon::prelude::*;
use tantivy::indexer::NoMergePolicy;
use tantivy::query::{BooleanQuery, Query, TermQuery};
use tantivy::schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{Index, IndexWriter, Term, doc};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const FIELD: &str = "lemmas";

/// Indexes without scores, positions or stored text. The merge into one segment, which makes queries
/// fastest, is left out of the time.
fn index(folder: &str, lines: &[&str]) -> tantivy::Result<clock::Timing> {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("whitespace")
        .set_index_option(IndexRecordOption::Basic)
        .set_fieldnorms(false);
    let mut schema = Schema::builder();
    let field = schema.add_text_field(FIELD, TextOptions::default().set_indexing_options(indexing));
    let index = Index::create_in_dir(folder, schema.build())?;
    let threads = rayon::current_num_threads().min(8);
    let mut writer: IndexWriter = index.writer_with_num_threads(threads, threads * 500_000_000)?;
    writer.set_merge_policy(Box::new(NoMergePolicy));
    let timing = clock::once(|| {
        lines.iter().try_for_each(|&line| writer.add_document(doc!(field => line)).map(drop))?;
        writer.commit().map(|_| vec![lines.len() as f64])
    })?;
    writer.merge(&index.searchable_segment_ids()?).wait()?;
    Ok(timing)
}

fn find(folder: &str, lines: &[&str]) -> tantivy::Result<clock::Timing> {
    let index = Index::open_in_dir(folder)?;
    let (field, searcher) = (index.schema().get_field(FIELD)?, index.reader()?.searcher());
    let term = |word| -> Box<dyn Query> {
        Box::new(TermQuery::new(Term::from_field_text(field, word), IndexRecordOption::Basic))
    };
    let count =
        |at: usize| BooleanQuery::intersection(lines[at].split(' ').map(term).collect()).count(&searcher);
    clock::warm(|| (0..lines.len()).into_par_iter().map(|at| Ok(count(at)? as f64)).collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, command, folder, file] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: tantivy-peer index|find FOLDER FILE".into());
    };
    let text = std::fs::read_to_string(file)?;
    let lines: Vec<_> = text.lines().collect();
    let timing = if command == "index" { index(folder, &lines) } else { find(folder, &lines) }?;
    println!("{}", serde_json::to_string(&timing)?);
    Ok(())
}
