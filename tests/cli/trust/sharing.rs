//! Many readers, read-only readers, and readers under a rebuild.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use aserdex::Index;

use super::sample::QUERIES;
use super::{SAMPLE, copy_of_sample, names, shell, trials};

fn answers(index: &Index) -> Vec<String> {
    let queries = QUERIES.iter().filter(|(name, _)| *name != "info");
    queries.map(|(_, query)| query(index, &SAMPLE.directory.join("model")).unwrap()).collect()
}

#[test]
fn threads_share_one_index() {
    let expected = answers(&Index::open(SAMPLE.directory.join("index")).unwrap());
    let index = std::sync::Arc::new(Index::open(SAMPLE.directory.join("index")).unwrap());
    let threads = [(); 4].map(|()| index.clone()).map(|index| std::thread::spawn(move || answers(&index)));
    assert!(threads.into_iter().all(|thread| thread.join().unwrap() == expected));
}

#[test]
fn a_reader_that_first_touches_its_files_after_a_rebuild_sees_the_old_index() {
    let scratch = copy_of_sample();
    let open = || Index::open(scratch.path("index")).unwrap();
    let (expected, untouched) = (answers(&open()), open());
    for _ in 0..2 {
        scratch.ok(&["build", "other.conllu", "-o", "index", "--force"]);
    }
    assert!(answers(&untouched) == expected && answers(&open()) != expected);
    assert_eq!(
        names(&scratch.path("index")),
        ["build.lock", "generation-1", "generation-3", "manifest.json"]
    );
}

#[test]
fn readers_under_rebuilds_see_the_old_index_or_the_new() {
    let scratch = copy_of_sample();
    let rebuild = |corpus| scratch.ok(&["build", corpus, "-o", "index", "--force"]);
    let read = || scratch.ok(&["svo", "index", "--evidence", "1"]);
    let expected = ["other.conllu", "corpus.conllu"].map(|corpus| (rebuild(corpus), read()).1);
    let (done, rebuilds) = (AtomicBool::new(false), trials(4, 100));
    let reads: usize = std::thread::scope(|scope| {
        let reader = || {
            (0..).take_while(|_| !done.load(Relaxed)).inspect(|_| assert!(expected.contains(&read()))).count()
        };
        let readers = [(); 3].map(|()| scope.spawn(reader));
        let builder = scope.spawn(|| {
            ["other.conllu", "corpus.conllu"]
                .into_iter()
                .cycle()
                .take(rebuilds)
                .for_each(|corpus| drop(rebuild(corpus)))
        });
        let built = builder.join();
        done.store(true, Relaxed);
        built.unwrap();
        readers.into_iter().map(|reader| reader.join().unwrap()).sum()
    });
    println!("{reads} reads under {rebuilds} rebuilds");
    assert_eq!(names(&scratch.path("index")).len(), 3, "a generation outlived its readers");
}

#[cfg(target_os = "linux")]
#[test]
fn a_model_opens_while_learn_replaces_it() {
    let scratch = copy_of_sample();
    let learn = |method| {
        scratch.ok(&["learn", "index", "--seeds", "seeds.tsv", "--method", method, "-o", "model", "--force"]);
    };
    std::thread::scope(|scope| {
        let learner =
            scope.spawn(|| ["paper", "default"].into_iter().cycle().take(trials(6, 100)).for_each(learn));
        while !learner.is_finished() {
            aserdex::mine::Model::open(scratch.path("model")).unwrap();
        }
    });
}

#[test]
fn an_archived_and_moved_index_works() {
    let scratch = copy_of_sample();
    let expected = answers(&Index::open(scratch.path("index")).unwrap());
    let script = "tar cf all.tar index && rm -r index *.conllu && mkdir away && tar xf all.tar -C away && mv away/index 'a b'";
    assert_eq!(shell(&scratch, script).code, Some(0));
    assert!(answers(&Index::open(scratch.path("a b")).unwrap()) == expected);
}

#[cfg(target_os = "linux")]
#[test]
fn a_reader_writes_nothing_and_needs_no_permission_to() {
    let scratch = copy_of_sample();
    let script = r#"
        set -e
        listing() { find . -printf '%p %s %T@ %C@\n' | sort; }
        read_all() {
            "$@" verify index; "$@" info index; "$@" find index bee; "$@" god index bee; "$@" svo index
            "$@" mine index --model model
        }
        before=$(listing); read_all "$0"; [[ $(listing) == "$before" ]]
        trap 'chmod -R u+w .' EXIT
        chmod -R a-w .
        # Root gives up its right to ignore permissions.
        [[ $(id -u) != 0 ]] || powerless=(setpriv --inh-caps -dac_override --bounding-set -dac_override)
        read_all "${powerless[@]}" "$0"
        ! "${powerless[@]}" "$0" build other.conllu -o index --force"#;
    let run = shell(&scratch, script);
    assert!(run.code == Some(0) && run.stderr.contains("Permission denied"), "{}", run.stderr);
}

/// `ASERDEX_INDEX` names another index to measure on.
#[cfg(target_os = "linux")]
#[test]
fn another_reader_adds_a_few_megabytes() {
    use std::io::Read;

    let scratch = crate::harness::Scratch::new();
    let index = std::env::var("ASERDEX_INDEX")
        .unwrap_or_else(|_| SAMPLE.directory.join("index").display().to_string());
    // There are more answers than a pipe holds, so each reader stops with its tables and model open.
    scratch.write("queries", "bee\ndog\nhoney\ncat\n".repeat(2000));
    let command = ["god", &index, "--queries", "queries", "--limit", "20", "--threads", "1"];
    let start = || {
        let mut reader = scratch.command(&command).stderr(std::process::Stdio::null()).spawn().unwrap();
        reader.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        reader
    };
    let kibibytes = |reader: &std::process::Child| -> u64 {
        let totals = std::fs::read_to_string(format!("/proc/{}/smaps_rollup", reader.id())).unwrap();
        totals.split_whitespace().skip_while(|word| *word != "Pss:").nth(1).unwrap().parse().unwrap()
    };
    let mut readers = vec![start()];
    let one = kibibytes(&readers[0]);
    readers.extend((1..32).map(|_| start()));
    let all: u64 = readers.iter().map(kibibytes).sum();
    for mut reader in readers {
        reader.kill().and_then(|()| reader.wait()).unwrap();
    }
    let added = all.saturating_sub(one) / 31;
    println!("proportional set size: {one} KiB for one reader, and {added} KiB for each of 31 more");
    assert!(added < 12 << 10, "{added} KiB");
}
