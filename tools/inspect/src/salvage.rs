//! What is still readable in a damaged index, even one that has lost its manifest.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use index_format::{BLOCK, Error, FileEntry, Folder, parts};

use crate::{Opened, Result};

/// Tells whether all is readable.
pub fn report(out: &mut impl Write, directory: &Path) -> Result<bool> {
    let lost = match Opened::open(directory) {
        Ok(index) => return report_folder(out, &index.folder),
        Err(error @ (Error::Damaged { .. } | Error::NoIndex { .. })) if directory.is_dir() => error,
        Err(error) => return Err(error.into()),
    };
    writeln!(out, "manifest.json\tlost\t{}", cause(&lost))?;
    for path in entries(directory)?.into_iter().filter(|path| path.is_dir()) {
        writeln!(out, "# {}, as its files describe themselves", path.display())?;
        let mut files = BTreeMap::new();
        for file in entries(&path)?
            .iter()
            .filter(|file| file.metadata().is_ok_and(|file| file.is_file() && file.len() > 0))
        {
            let name = file.file_name().unwrap_or_default().display().to_string();
            match FileEntry::from_footer(file) {
                Ok(entry) => drop(files.insert(name, entry)),
                Err(error) => writeln!(out, "{name}\tlost\t{}", cause(&error))?,
            }
        }
        report_folder(out, &Folder::new(path, files))?;
    }
    Ok(false)
}

fn entries(directory: &Path) -> Result<Vec<std::path::PathBuf>> {
    let paths = fs::read_dir(directory).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = paths.map_err(Error::io(directory))?;
    paths.sort();
    Ok(paths)
}

fn cause(error: &Error) -> String {
    match error {
        Error::Damaged { cause, .. } => cause.clone(),
        Error::Io { source, .. } => source.to_string(),
        _ => "missing".into(),
    }
}

fn report_folder(out: &mut impl Write, folder: &Folder) -> Result<bool> {
    let mut sound = 0;
    for name in folder.files().keys() {
        let Err(error) = folder.verify(name) else {
            sound += 1;
            continue;
        };
        let data = folder.bytes(name);
        match data.count().ok().filter(|_| !Folder::is_foreign(name)) {
            Some(bytes) => {
                let blocks = bytes.div_ceil(BLOCK);
                let is_bad = |block: &usize| data.get(block * BLOCK).is_err();
                let bad: Vec<_> = (0..blocks).filter(is_bad).collect();
                let first = &bad[..bad.len().min(10)];
                writeln!(
                    out,
                    "{name}\tdamaged\t{} of {blocks} blocks are readable; first bad: {first:?}",
                    blocks - bad.len()
                )?;
            }
            None => writeln!(out, "{name}\tlost\t{}", cause(&error))?,
        }
    }
    writeln!(out, "# {sound} of {} files are sound", folder.files().len())?;
    if folder.has(parts::LEXEMES) {
        report_graphs(out, folder)?;
    }
    Ok(sound == folder.files().len())
}

/// A graph is readable if its records are, and the forms, lemmas, tags and labels of its words.
fn report_graphs(out: &mut impl Write, folder: &Folder) -> Result<()> {
    let (words, lexemes) = (folder.open(parts::WORDS), folder.open(parts::LEXEMES));
    let [forms, tags, labels] =
        [parts::LEXEME_FORMS, parts::TAGS, parts::LABELS].map(|part| folder.open(part));
    let is_readable = |at| {
        let texts = |lexeme: index_format::LexemeRecord| {
            words.text(lexeme.word.0).and(tags.get(lexeme.tags as usize))
        };
        lexemes.get(at).and_then(texts).and(forms.get(at)).is_ok()
    };
    let lexemes: Vec<bool> = (0..lexemes.count().unwrap_or(0)).map(is_readable).collect();
    for part in [parts::SENTENCES, parts::EVENTUALITIES] {
        let (name, graphs) = (part.name(), folder.open(part));
        let is_readable = |&at: &usize| {
            graphs.get(at, &mut Vec::new()).is_ok_and(|graph| {
                graph.tokens().iter().all(|token| lexemes.get(token.lexeme.at()) == Some(&true))
                    && graph.records().iter().all(|record| labels.get(record.label.at()).is_ok())
            })
        };
        match graphs.count() {
            Ok(count) => {
                writeln!(out, "# {} of {count} {name} are readable", (0..count).filter(is_readable).count())?
            }
            Err(_) => writeln!(out, "# no {name} are readable")?,
        }
    }
    Ok(())
}
