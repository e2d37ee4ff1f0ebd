//! English lemmas from spelling rules and lists of irregular words, for text that has none.

mod endings;
mod irregular;

use endings::{changed_plural, without, without_s};
use irregular::{AUXILIARIES, DEGREES, FUNCTION_WORDS, Lemmas, NOUNS, VERBAL_PREFIXES, VERBS};
use itertools::Itertools;

use super::penn;
use crate::graph::Upos;

fn listed(lemmas: &Lemmas, word: &str) -> Option<String> {
    lemmas.get(word).map(|&lemma| lemma.to_owned())
}

fn irregular_verb(word: &str) -> Option<String> {
    let prefixed = |prefix: &&str| {
        let (form, lemma) = VERBS.get_key_value(word.strip_prefix(prefix)?)?;
        // `relay` and `relying` only look as if they had a prefix.
        (!matches!(*form, "lay" | "lying" | "ate" | "bit")).then(|| format!("{prefix}{lemma}"))
    };
    listed(&VERBS, word).or_else(|| VERBAL_PREFIXES.iter().find_map(prefixed))
}

fn verb(word: &str) -> Option<String> {
    irregular_verb(word)
        .or_else(|| without(word, "ed"))
        .or_else(|| without(word, "ing"))
        .or_else(|| without_s(word).filter(|_| !word.ends_with("us")))
}

fn noun(word: &str, known_plural: bool) -> Option<String> {
    let looks_singular = ["us", "sis", "itis"].iter().any(|ending| word.ends_with(ending));
    listed(&NOUNS, word)
        .or_else(|| changed_plural(word))
        .or_else(|| without_s(word).filter(|_| known_plural || !looks_singular))
}

fn positive(word: &str) -> Option<String> {
    listed(&DEGREES, word).or_else(|| without(word, "er")).or_else(|| without(word, "est"))
}

/// Lower case, with a plain apostrophe.
fn plain(form: &str) -> String {
    form.to_lowercase().replace('’', "'")
}

/// The lemma of an English word, as UD's treebanks write it. `xpos` is a Penn tag, or empty.
///
/// A word without either tag gets its likeliest reading.
///
/// ```
/// use aserdex::{graph::Upos, read::lemma::lemmatise};
///
/// assert_eq!(lemmatise("Leaves", Upos::Noun, "NNS"), "leaf");
/// assert_eq!(lemmatise("leaves", Upos::Verb, ""), "leave");
/// ```
pub fn lemmatise(form: &str, upos: Upos, xpos: &str) -> String {
    let word = plain(form);
    let tagged = penn::upos(xpos);
    let xpos = if tagged.is_some() { xpos } else { "" };
    let lemma = match (if upos == Upos::Missing { tagged.unwrap_or(upos) } else { upos }, xpos) {
        (Upos::Propn, "NNPS") => {
            // The capitals stay, as far as the singular shares its letters.
            let singular = noun(&word, true).unwrap_or(word);
            let cased = form.chars().map(Some).chain(std::iter::repeat(None));
            let letter = |(plain, own): (char, Option<char>)| {
                own.filter(|own| own.eq_ignore_ascii_case(&plain)).unwrap_or(plain)
            };
            return singular.chars().zip(cased).map(letter).collect();
        }
        (Upos::Propn | Upos::Punct | Upos::Sym | Upos::X, _) => return form.to_owned(),
        (Upos::Verb | Upos::Aux, "VB" | "VBP" | "MD") => listed(&AUXILIARIES, &word),
        (Upos::Verb | Upos::Aux, _) => listed(&AUXILIARIES, &word).or_else(|| verb(&word)),
        (Upos::Noun, "NNS" | "NNPS" | "") => noun(&word, !xpos.is_empty()),
        (Upos::Adv, _) if matches!(&word[..], "better" | "best") => Some("well".into()),
        (Upos::Adj | Upos::Adv, "JJR" | "JJS" | "RBR" | "RBS") => positive(&word),
        (Upos::Adj, "") if word.ends_with("ier") || word.ends_with("iest") => positive(&word),
        (Upos::Adj, "") => listed(&DEGREES, &word),
        (Upos::Pron | Upos::Det, "PRP$") | (Upos::Part, "POS") => None,
        (Upos::Part | Upos::Adv, _) if word == "'s" => None,
        (Upos::Pron | Upos::Det | Upos::Part | Upos::Adv, _) => listed(&FUNCTION_WORDS, &word),
        (Upos::Missing, _) if word != "'s" => {
            let function_word = listed(&AUXILIARIES, &word).filter(|_| word.len() > 1);
            function_word
                .or_else(|| noun(&word, false))
                .or_else(|| verb(&word).filter(|_| !word.ends_with("thing")))
        }
        _ => None,
    };
    lemma.unwrap_or(word)
}

/// The lemmas that an untagged English word may have, likeliest first and the word itself last.
///
/// Some are no words, so the caller takes the first that its vocabulary has.
///
/// ```
/// assert_eq!(aserdex::read::lemma::candidates("Reading")[0], "read");
/// ```
pub fn candidates(form: &str) -> Vec<String> {
    let word = plain(form);
    let function_word = |lemmas| listed(lemmas, &word).filter(|_| word.len() > 1).map(|lemma| plain(&lemma));
    let by_rule = [
        function_word(&AUXILIARIES),
        function_word(&FUNCTION_WORDS),
        noun(&word, false),
        verb(&word),
        positive(&word),
    ];
    // Where a rule guesses wrong, the vocabulary can still tell.
    let stems = ["s", "es", "ed", "ing"].into_iter().filter_map(|ending| {
        let stem = word.strip_suffix(ending).filter(|stem| stem.len() > 2 && !word.ends_with("ss"))?;
        Some([Some(stem.to_owned()), (ending != "s").then(|| format!("{stem}e"))])
    });
    by_rule.into_iter().chain(stems.flatten()).flatten().chain([word.clone()]).unique().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tagged_words_get_their_lemmas() {
        let cases = "hoped/VBD/hope hopped/VBD/hop adding/VBG/add travelled/VBN/travel spelled/VBN/spell
            visited/VBD/visit invited/VBD/invite created/VBD/create treated/VBD/treat agreed/VBD/agree
            tried/VBD/try died/VBD/die dying/VBG/die overtook/VBD/overtake relayed/VBD/relay found/VB/found
            watches/VBZ/watch uses/VBZ/use goes/VBZ/go ’re/VBP/be wo/MD/will n't/RB/not Them/PRP/they
            her/PRP$/her cities/NNS/city movies/NNS/movie heroes/NNS/hero shoes/NNS/shoe viruses/NNS/virus
            houses/NNS/house firemen/NNS/fireman shelves/NNS/shelf species/NNS/species building/NN/building
            bigger/JJR/big nicest/JJS/nice happier/JJR/happy better/JJR/good better/RBR/well
            Americans/NNPS/American Wales/NNP/Wales found/VBD/find cafés/NNS/café";
        for case in cases.split_whitespace() {
            let (form, xpos, lemma) = case.split('/').collect_tuple().unwrap();
            assert_eq!(lemmatise(form, Upos::Missing, xpos), lemma, "{case}");
        }
    }

    #[test]
    fn candidates_hold_every_reading() {
        assert_eq!(candidates("leaves")[..2], ["leaf", "leave"]);
        assert_eq!(candidates("was")[0], "be");
        assert_eq!(candidates("glass"), ["glass"]);
    }

    #[test]
    fn no_spelling_panics() {
        for stem in ["", "é", "ß", "aé", "éé", "日本", "İ", "y", "qu", "'", "aéééééééé"] {
            for ending in ["", "s", "es", "ies", "ed", "ing", "er", "est"] {
                let word = format!("{stem}{ending}");
                assert!(candidates(&word).contains(&plain(&word)));
                assert_eq!(lemmatise(&word, Upos::Propn, "NNPS").is_empty(), word.is_empty());
            }
        }
    }
}
