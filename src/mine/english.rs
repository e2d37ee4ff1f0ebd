//! The closed classes of English lemmas that mining must know.

/// Words that seeds have and concepts do not.
pub(super) fn is_determiner(lemma: &str) -> bool {
    matches!(
        lemma,
        "a" | "an" | "the" | "my" | "your" | "his" | "her" | "its" | "our" | "their" | "'s" | "’s"
    )
}

/// Pronouns that stand for a person. `they` is left out: in most text it stands for things.
#[rustfmt::skip]
pub(super) const PERSONAL_PRONOUNS: [&str; 15] = [
    "i", "me", "you", "he", "him", "she", "her", "we", "us",
    "someone", "somebody", "anyone", "anybody", "everyone", "everybody",
];

pub(super) fn is_personal_pronoun(lemma: &str) -> bool {
    PERSONAL_PRONOUNS.contains(&lemma)
}

/// Prepositions that a seed puts before a place: "at home".
pub(super) fn is_locative(lemma: &str) -> bool {
    matches!(lemma, "in" | "on" | "at" | "to")
}

/// Words that deny the word that they depend on.
pub(super) fn is_negator(lemma: &str) -> bool {
    matches!(
        lemma,
        "not"
            | "n't"
            | "no"
            | "never"
            | "neither"
            | "nor"
            | "rarely"
            | "seldom"
            | "hardly"
            | "non"
            | "nobody"
            | "none"
            | "nothing"
            | "without"
            | "cannot"
    )
}

/// Words that deny what depends on them: "unable to fly", "lacks wings".
pub(super) fn denies_its_complement(lemma: &str) -> bool {
    matches!(
        lemma,
        "unable"
            | "incapable"
            | "inability"
            | "fail"
            | "failure"
            | "refuse"
            | "lack"
            | "impossible"
            | "absence"
            | "devoid"
    )
}

/// Verbs that say nothing without their complement.
#[rustfmt::skip]
pub(super) fn is_light_verb(lemma: &str) -> bool {
    matches!(lemma,
        "be" | "have" | "do" | "get" | "make" | "take" | "give" | "put" | "go" | "come" | "keep" | "let" | "set"
        | "use" | "need" | "want" | "like" | "become" | "seem" | "appear" | "remain" | "tend" | "try" | "mean"
        | "include" | "contain" | "consist" | "involve" | "require" | "provide" | "allow" | "cause" | "bring"
        | "consider" | "call" | "find" | "base" | "locate" | "refer" | "depend" | "say" | "tell" | "look"
    )
}

/// Nouns and adjectives that point, count or compare, and name nothing by themselves.
#[rustfmt::skip]
pub(super) fn is_empty_word(lemma: &str) -> bool {
    matches!(lemma,
        "thing" | "one" | "other" | "another" | "such" | "same" | "own" | "many" | "much" | "more" | "most" | "few"
        | "less" | "least" | "several" | "various" | "certain" | "able" | "due" | "lot" | "kind" | "sort" | "type"
        | "former" | "latter" | "only" | "etc" | "something" | "anything" | "everything" | "someone" | "anyone"
    )
}

/// Letters, with hyphens or apostrophes only between them: no number and no stray symbol.
pub(super) fn is_wordlike(lemma: &str) -> bool {
    let is_letters = |part: &str| !part.is_empty() && part.chars().all(char::is_alphabetic);
    lemma.chars().nth(1).is_some() && lemma.split(['-', '\'', ' ']).all(is_letters)
}
