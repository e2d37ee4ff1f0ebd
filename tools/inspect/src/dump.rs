//! Single entries, decoded as `FORMAT.md` describes them.

use std::io::Write;

use index_format::{Container, Folder, SENSES, Structure, UPOS, domains, parts};

use crate::{Error, Kind, Result, Vocabulary};

fn joined(items: impl Iterator<Item: ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

pub fn dictionary(out: &mut impl Write, folder: &Folder, of: Vocabulary, prefix: &str) -> Result<()> {
    let dictionary = folder.open(match of {
        Vocabulary::Words => parts::WORDS,
        Vocabulary::Spellings => parts::SPELLINGS,
        Vocabulary::Phrases => domains::PHRASES,
        Vocabulary::Verbs => domains::VERBS,
    });
    writeln!(out, "id\ttext")?;
    dictionary
        .with_prefix(prefix)?
        .try_for_each(|rank| Ok(writeln!(out, "{rank}\t{}", dictionary.text(rank)?)?))
}

pub fn posting(
    out: &mut impl Write,
    folder: &Folder,
    text: &str,
    of_sentences: bool,
    is_label: bool,
) -> Result<()> {
    let (id, [sentences, eventualities]) = if is_label {
        let id = folder.open(parts::LABELS).all()?.iter().position(|label| *label == text);
        (id, [parts::SENTENCES_BY_LABEL, parts::EVENTUALITIES_BY_LABEL])
    } else {
        let id = folder.open(parts::WORDS).rank(text)?.map(|rank| rank as usize);
        (id, [parts::SENTENCES_BY_WORD, parts::EVENTUALITIES_BY_WORD])
    };
    let id =
        id.ok_or_else(|| Error::Absent(format!("{} `{text}`", if is_label { "label" } else { "lemma" })))?;
    let postings = folder.open(if of_sentences { sentences } else { eventualities });
    let (posting, bitmap) = (postings.get(id)?, postings.verified_bitmap(id)?);
    writeln!(out, "# list {id}: {} graphs in {} bytes", posting.cardinality(), posting.bytes())?;
    writeln!(out, "key\tcontainer\tcount\tgraphs")?;
    for key in posting.keys() {
        let form = if let Some(Container::Array(_)) = posting.container(key) { "array" } else { "bitmap" };
        let ids = u32::from(key) << 16..=u32::from(key) << 16 | 0xffff;
        writeln!(
            out,
            "{key}\t{form}\t{}\t{}",
            bitmap.range_cardinality(ids.clone()),
            joined(bitmap.range(ids))
        )?;
    }
    Ok(())
}

pub fn graph(out: &mut impl Write, folder: &Folder, kind: Kind, number: usize) -> Result<()> {
    let within = |count: usize, name: &str| {
        (number < count)
            .then_some(())
            .ok_or_else(|| Error::Absent(format!("{name} {number}: it holds {count}")))
    };
    match kind {
        Kind::Sentence => {
            let sentences = folder.open(parts::SENTENCES);
            within(sentences.count()?, "sentence")?;
            writeln!(out, "# sentence {number}: {}", folder.open(parts::SENTENCE_NAMES).get(number)?)?;
            structure(out, folder, sentences.get(number, &mut Vec::new())?)
        }
        Kind::Eventuality => {
            let eventualities = folder.open(parts::EVENTUALITIES);
            within(eventualities.count()?, "eventuality")?;
            let pattern = folder.open(parts::EVENTUALITY_PATTERNS).get(number)?;
            writeln!(out, "# eventuality {number}: {}", folder.open(parts::PATTERNS).get(pattern.at())?)?;
            if folder.has(parts::EVENTUALITY_IMPORTS) {
                let key =
                    folder.open(parts::EVENTUALITY_KEYS).get(number)?.0.map(|byte| format!("{byte:02x}"));
                let frequency = folder.open(parts::EVENTUALITY_IMPORTS).get(number)?.frequency;
                writeln!(out, "# key {}, imported with frequency {frequency}", key.concat())?;
            }
            let sources = folder.open(parts::EVENTUALITY_SOURCES);
            if sources.count()? > 0 {
                let sentences = sources.get(number)?.iter().map(|source| source.sentence().0);
                writeln!(out, "# in sentences {}", joined(sentences))?;
            }
            structure(out, folder, eventualities.get(number, &mut Vec::new())?)
        }
        Kind::Pair => {
            let (pairs, weights) = (folder.open(parts::PAIRS), folder.open(parts::PAIR_WEIGHTS));
            within(pairs.count()?, "pair")?;
            let pair = pairs.get(number)?;
            let senses = (0..).zip(SENSES).filter(|(bit, _)| pair.senses >> bit & 1 == 1);
            let senses = senses
                .zip(weights.get(number)?.iter().chain(std::iter::repeat(&1.0)))
                .map(|((_, sense), weight)| format!("{sense}={weight}"));
            writeln!(out, "# pair {number}: {}", joined(senses))?;
            graph(out, folder, Kind::Eventuality, pair.head.at())?;
            graph(out, folder, Kind::Eventuality, pair.tail.at())
        }
    }
}

fn structure(out: &mut impl Write, folder: &Folder, graph: Structure<'_>) -> Result<()> {
    let (words, lexemes) = (folder.open(parts::WORDS), folder.open(parts::LEXEMES));
    let [forms, tags, labels] =
        [parts::LEXEME_FORMS, parts::TAGS, parts::LABELS].map(|part| folder.open(part));
    writeln!(out, "position\tlexeme\tform\tword\tupos\txpos\tfeatures\thead\tlabel\tflags")?;
    for (position, token) in graph.tokens().iter().enumerate() {
        let lexeme = lexemes.get(token.lexeme.at())?;
        let flags = [(token.is_glued(), "glued"), (token.is_skeleton(), "skeleton")];
        writeln!(
            out,
            "{position}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}",
            token.lexeme.0,
            forms.get(token.lexeme.at())?.split('\t').next().unwrap_or_default(),
            words.text(lexeme.word.0)?,
            UPOS.get(usize::from(lexeme.upos)).unwrap_or(&"?"),
            tags.get(lexeme.tags as usize)?,
            token.head().map_or("_".into(), |head| head.to_string()),
            labels.get(token.label.at())?,
            joined(flags.iter().filter(|(set, _)| *set).map(|(_, name)| name)),
        )?;
    }
    for edge in graph.extra_edges() {
        writeln!(
            out,
            "# further edge: {} -[{}]-> {}",
            edge.head,
            labels.get(edge.label.at())?,
            edge.dependent
        )?;
    }
    Ok(())
}

pub fn vector(out: &mut impl Write, folder: &Folder, text: &str) -> Result<()> {
    if !folder.has(domains::MODEL_ROWS) {
        return Err(Error::Absent("domain model".into()));
    }
    let words = folder.open(parts::WORDS);
    let term = match (words.rank(text)?, folder.open(domains::PHRASES).rank(text)?) {
        (Some(word), _) => word as usize,
        (_, Some(phrase)) => words.count()? + phrase as usize,
        _ => return Err(Error::Absent(format!("term `{text}`"))),
    };
    let row = match folder.open(domains::MODEL_ROWS).get(term)? {
        domains::NO_ROW => return Err(Error::Absent(format!("vector for `{text}`"))),
        row => row as usize,
    };
    let dimensions = folder.open(domains::MODEL_SINGULAR_VALUES).count()?;
    let (half, scale) = (dimensions.div_ceil(2), folder.open(domains::MODEL_SCALES).get(row)?);
    let (coarse, fine) = (folder.open(domains::MODEL_COARSE), folder.open(domains::MODEL_FINE));
    writeln!(out, "# term {term}, row {row}, scale {scale}\ndimension\tcoarse\tfine\tvalue")?;
    for dimension in 0..dimensions {
        let (coarse, both) =
            (coarse.get(row * dimensions + dimension)?, fine.get(row * half + dimension % half)?);
        let fine = if dimension < half { both } else { both << 4 } >> 4;
        let value = scale * (16.0 * f32::from(coarse) + f32::from(fine));
        writeln!(out, "{dimension}\t{coarse}\t{fine}\t{value}")?;
    }
    Ok(())
}
