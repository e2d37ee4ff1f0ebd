//! The Rust side of `overhead.py`: it times the call that each line of standard input describes.

use std::hint::black_box;
use std::time::Instant;

use aserdex::god::{DomainQuery, GodOptions, Similarities, SvoOptions, svo};
use aserdex::query::find::{FindOptions, WordQuery, count_all, resolve_all};
use aserdex::query::search::Search;
use aserdex::{Index, Result, Silent};

/// The records that a listing is cut to, as in `overhead.py`.
const LIMIT: usize = 10;

fn listed<T>(records: impl Iterator<Item = Result<T>>) -> Result<u64> {
    Ok(black_box(records.take(LIMIT).collect::<Result<Vec<_>>>()?).len() as u64)
}

/// Makes a call, and returns a number by which the two sides can be seen to do the same work.
fn answer(index: &Index, call: &str, arguments: &[String]) -> Result<u64> {
    let (text, options) = (&arguments[0], FindOptions::default());
    let search = || Search::new(index, text.parse()?, None, &Silent);
    match call {
        "find count" => WordQuery::new(index, text, options, &Silent)?.count(),
        "find" => listed(WordQuery::new(index, text, options, &Silent)?.found()?),
        "find batch" => Ok(count_all(&resolve_all(index, arguments, options, &Silent)?)?.into_iter().sum()),
        "search count" => search()?.count(),
        "similarity" => {
            Ok(Similarities::new(index, false)?.between(text, &arguments[1])?.similarity.is_some().into())
        }
        "svo" => listed(svo(
            index,
            &SvoOptions { subject: Some(text.clone()), ..Default::default() },
            LIMIT,
            &Silent,
        )?),
        "god" => {
            let query = DomainQuery::new(index, text, false, &Silent)?;
            Ok(query.relations(&GodOptions::default(), LIMIT)?.len() as u64)
        }
        _ => Err(aserdex::Error::Invalid(format!("no call is named `{call}`"))),
    }
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let index = Index::open(std::env::args_os().nth(1).ok_or("usage: rust_calls INDEX")?)?;
    for line in std::io::stdin().lines() {
        let (call, arguments, repeats): (String, Vec<String>, u32) = serde_json::from_str(&line?)?;
        let (result, started) = (answer(&index, &call, &arguments)?, Instant::now());
        for _ in 0..repeats {
            black_box(answer(&index, &call, black_box(&arguments))?);
        }
        println!("[{result}, {}]", started.elapsed().as_secs_f64() / f64::from(repeats));
    }
    Ok(())
}
