use aserdex::extract::Finding;

use super::findings;

/// Each eventuality as its pattern, `!` if it is not asserted, and its words with their labels.
fn labelled(sentence: &str) -> Vec<String> {
    let show = |finding| {
        let Finding::Eventuality { pattern, words, edges, asserted, .. } = finding else { return None };
        let word = |(at, word): (usize, &String)| {
            let labels = edges.iter().filter(|edge| edge.2 == at).map(|edge| format!("/{}", edge.1));
            format!(" {word}{}", labels.collect::<String>())
        };
        let words: String = words.iter().enumerate().map(word).collect();
        Some(format!("{pattern}{}{words}", if asserted { "" } else { "!" }))
    };
    findings(&[sentence]).into_iter().filter_map(show).collect()
}

#[track_caller]
fn check(cases: &[(&str, &[&str])]) {
    for (sentence, expected) in cases {
        assert_eq!(labelled(sentence), *expected);
    }
}

#[test]
fn all_eighteen_patterns_have_their_skeletons() {
    let [s_v, spass_v] = ["s/NOUN/2/nsubj v/VERB/0/root", "s/NOUN/2/nsubj:pass v/VERB/0/root"];
    let cases = [
        ("s-v", s_v, ""),
        ("s-v-o", s_v, "o/NOUN/2/obj"),
        ("s-v-a", s_v, "a/ADJ/2/xcomp"),
        ("s-v-v", s_v, "v/VERB/2/xcomp"),
        ("s-v-o-o", s_v, "o/NOUN/2/iobj o/NOUN/2/obj"),
        ("s-v-v-o", s_v, "v/VERB/2/xcomp o/NOUN/3/obj"),
        ("s-v-be-a", s_v, "be/AUX/4/cop a/ADJ/2/xcomp"),
        ("s-v-be-o", s_v, "be/AUX/4/cop o/NOUN/2/xcomp"),
        ("s-v-o-v-o", s_v, "o/NOUN/2/obj v/VERB/2/xcomp o/NOUN/4/obj"),
        ("s-v-o-be-a", s_v, "o/NOUN/2/obj be/AUX/5/cop a/ADJ/2/xcomp"),
        ("s-v-o-be-o", s_v, "o/NOUN/2/obj be/AUX/5/cop o/NOUN/2/xcomp"),
        ("s-v-o-v-o-o", s_v, "o/NOUN/2/obj v/VERB/2/xcomp o/NOUN/4/iobj o/NOUN/4/obj"),
        ("spass-v", spass_v, ""),
        ("spass-v-o", spass_v, "o/NOUN/2/obj"),
        ("spass-v-v-o", spass_v, "v/VERB/2/xcomp o/NOUN/3/obj"),
        ("s-be-a", "s/NOUN/3/nsubj be/AUX/3/cop", "a/ADJ/0/root"),
        ("s-be-o", "s/NOUN/3/nsubj be/AUX/3/cop", "o/NOUN/0/root"),
        ("there-be-o", "there/PRON/2/expl be/VERB/0/root", "o/NOUN/2/nsubj"),
    ];
    for (name, start, rest) in cases {
        let found = findings(&[&format!("{start} {rest} often/ADV/2/advmod")]);
        let [Finding::Eventuality { pattern, skeleton, .. }] = &found[..] else {
            panic!("{name}: {found:?}")
        };
        assert_eq!((*pattern, skeleton.join("-")), (name, name.replace("spass", "s")));
    }
}

#[test]
fn phrases_keep_their_prepositions_and_modifiers() {
    check(&[
        (
            "In/ADP/2/case May/PROPN/4/obl bees/bee/NOUN/4/nsubj fly/VERB/0/root out/ADP/8/case of/ADP/8/case old/ADJ/8/amod hives/hive/NOUN/4/obl of/ADP/10/case straw/NOUN/8/nmod ./PUNCT/4/punct",
            &[
                "s-v in/case may/obl:in bee/nsubj fly out/case of/case old/amod hive/obl:out_of of/case straw/nmod:of",
            ],
        ),
        (
            "cup/NOUN/4/nsubj be/AUX/4/cop on/ADP/4/case shelf/NOUN/0/root",
            &["s-be-o cup/nsubj be/cop on/case shelf"],
        ),
        (
            "hat/NOUN/4/nsubj:pass be/AUX/4/aux:pass not/PART/4/advmod put/VERB/0/root on/ADP/4/compound:prt by/ADP/7/case us/PRON/4/obl",
            &["spass-v! hat/nsubj:pass be/aux:pass not/advmod put on/compound:prt by/case us/obl:agent"],
        ),
    ]);
}

#[test]
fn clauses_without_a_subject_stay_inside() {
    check(&[
        (
            "we/PRON/2/nsubj use/VERB/0/root knife/NOUN/2/obj to/PART/5/mark cut/VERB/2/advcl bread/NOUN/5/obj",
            &["s-v-o we/nsubj use knife/obj to/mark cut/advcl:to bread/obj"],
        ),
        (
            "axe/NOUN/3/nsubj be/AUX/3/cop tool/NOUN/0/root for/SCONJ/5/mark cutting/cut/VERB/3/acl wood/NOUN/5/obj",
            &["s-be-o axe/nsubj be/cop tool for/mark cut/acl:for wood/obj"],
        ),
        (
            "knife/NOUN/4/nsubj:outer be/AUX/4/cop for/SCONJ/4/mark cutting/cut/VERB/0/root bread/NOUN/4/obj",
            &["s-be-o knife/nsubj be/cop for/mark cut bread/obj"],
        ),
        (
            "playing/play/VERB/3/csubj chess/NOUN/1/obj require/VERB/0/root patience/NOUN/3/obj",
            &["s-v-o play/csubj chess/obj require patience/obj"],
        ),
        (
            "we/PRON/2/nsubj try/VERB/0/root not/PART/5/advmod to/PART/5/mark fall/VERB/2/xcomp",
            &["s-v-v! we/nsubj try not/advmod to/mark fall/xcomp"],
        ),
    ]);
}

#[test]
fn conjuncts_get_the_edges_of_the_first() {
    check(&[
        (
            "cat/NOUN/4/nsubj and/CCONJ/3/cc dog/NOUN/1/conj sleep/VERB/0/root in/ADP/6/case bed/NOUN/4/obl or/CCONJ/9/cc on/ADP/9/case mat/NOUN/6/conj",
            &["s-v cat/nsubj and/cc dog/conj/nsubj sleep in/case bed/obl:in or/cc on/case mat/conj/obl:on"],
        ),
        (
            "ice/NOUN/3/nsubj be/AUX/3/cop cold/ADJ/0/root and/CCONJ/5/cc hard/ADJ/3/conj",
            &["s-be-a ice/nsubj/nsubj be/cop/cop cold and/cc hard/conj"],
        ),
        (
            "dog/NOUN/4/nsubj do/AUX/4/aux not/PART/4/advmod fly/VERB/0/root or/CCONJ/6/cc sing/VERB/4/conj",
            &["s-v! dog/nsubj do/aux not/advmod fly", "s-v! dog/nsubj do/aux not/advmod sing"],
        ),
    ]);
}

#[test]
fn relative_pronouns_give_way_to_their_nouns() {
    check(&[
        (
            "we/PRON/2/nsubj look/VERB/0/root at/ADP/5/case old/ADJ/5/amod cow/NOUN/2/obl that/PRON/7/nsubj eat/VERB/5/acl:relcl hay/NOUN/7/obj",
            &["s-v we/nsubj look at/case old/amod cow/obl:at", "s-v-o old/amod cow/nsubj eat hay/obj"],
        ),
        (
            "cave/NOUN/0/root in/ADP/3/case which/PRON/5/obl bat/NOUN/5/nsubj live/VERB/1/acl:relcl",
            &["s-v cave/obl:in in/case bat/nsubj live"],
        ),
        (
            "cat/NOUN/0/root whose/PRON/3/nmod:poss tail/NOUN/4/nsubj twitch/VERB/1/acl:relcl",
            &["s-v cat/nmod:poss tail/nsubj twitch"],
        ),
        (
            "axe/NOUN/0/root used/use/VERB/1/acl for/SCONJ/4/mark cutting/cut/VERB/2/advcl",
            &["spass-v axe/nsubj:pass use for/mark cut/advcl:for"],
        ),
    ]);
}
