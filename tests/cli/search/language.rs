//! Parsing and printing requests.

use aserdex::Error;
use aserdex::graph::Upos;
use aserdex::query::search::{Clauses, Filter, Relation, Request, Test};
use itertools::Itertools;

fn printed(text: &str) -> String {
    text.parse::<Request>().unwrap().to_string()
}

/// The line, column and cause of a refusal.
fn refusal(text: &str) -> (usize, usize, String) {
    match text.parse::<Request>() {
        Err(Error::Request { line, column, cause, .. }) => (line, column, cause),
        other => panic!("{text}: {other:?}"),
    }
}

#[test]
fn layout_comments_and_repeated_items_do_not_matter() {
    let text = "% verbs\nwithout{V-[1=obl,2<>in|on]->X;}\npattern { V [ upos = VERB ] % any\n V->O } pattern { V[Tense] }";
    assert_eq!(
        printed(text),
        "pattern { V[upos=VERB, Tense=*]; V -> O } without { V -[1=obl, 2<>in|on]-> X }"
    );
}

#[test]
fn nodes_keep_the_order_of_their_first_mention() {
    assert_eq!(printed("pattern { A[]; B[]; C[]; C -> A; C -> B }"), "pattern { A[]; B[]; C -> A; C -> B }");
    assert_eq!(printed("pattern { V -> S; S[upos=NOUN] }"), "pattern { V[]; S[upos=NOUN]; V -> S }");
}

#[test]
fn any_corpus_text_and_label_prints_on_one_line_and_parses_back() {
    let texts = [
        "obl:out_of",
        "Co_Occurrence",
        "",
        "re",
        "1",
        "a\"b\\",
        "%",
        "a|b]->",
        "\t\n\u{1b}\u{2028}",
        "é 字",
        "*",
        "1=x",
        "^a",
        "a.b",
    ];
    for text in texts {
        let (mut pattern, mut clauses) = (Clauses::default(), Clauses::default());
        pattern
            .node("H", [Test::lemma(text), Test::upos(Upos::Missing), Test::equals("xpos", text)])
            .edge("X1", text, "H");
        clauses.link("H", Relation::Before, "N");
        let request = Request { pattern, filters: vec![Filter { wanted: false, clauses }] };
        assert!(!request.to_string().contains(char::is_control));
        assert_eq!(request.to_string().parse::<Request>().unwrap(), request);
    }
}

#[test]
fn a_syntax_error_points_at_its_column() {
    for (text, line, column, cause) in [
        ("", 1, 1, "`pattern`"),
        ("V[lemma=eat]", 1, 1, "`pattern`"),
        ("pattern { V[lemma=] }", 1, 19, "a value"),
        ("pattern { V[lemma=\"été\"] W[] }", 1, 26, "`;` or `}`"),
        ("pattern {\n  V -[obj]> O }", 2, 10, "`]->`"),
        ("pattern { V[lemma=\"eat] }", 1, 19, "not closed"),
        ("pattern { V[xpos=PRP$] }", 1, 21, "double quotes"),
        ("pattern { V -> O", 1, 17, "the request ends"),
        ("pattern { V[lemma=re\"a)|(b\"] }", 1, 22, "unopened group"),
        (r#"pattern { V[lemma=re"eat\|drink"] }"#, 1, 25, "Write `|`"),
        (r#"pattern { V[lemma=re"\(a\)"] }"#, 1, 22, "Write `(`"),
    ] {
        let found = refusal(text);
        assert!((found.0, found.1) == (line, column) && found.2.contains(cause), "{text}: {found:?}");
    }
    let message = "pattern { 字 => O }".parse::<Request>().unwrap_err().to_string();
    assert!(message.ends_with("\n  pattern { 字 => O }\n               ^"), "{message}");
}

#[test]
fn the_rest_of_grew_is_refused_by_name() {
    for (text, name) in [
        ("global { is_tree }", "`global`"),
        ("pattern { X[] } commands { del_node X }", "commands"),
        ("pattern { e: X -> Y }", "named edges"),
        ("pattern { X -> Y; X.lemma = Y.lemma }", "feature values"),
        ("pattern { X[lemma=lexicon.verb] }", "lexicon"),
        ("pattern { * -[nsubj]-> Y }", "wildcard"),
        ("pattern { Y -> * }", "wildcard"),
        ("pattern { X -> Y$ }", "non-injective"),
        ("pattern { X[upos=ADJ]|[upos=ADV] }", "disjunction"),
        ("pattern { X[lemma=/a.*/i] }", "PCRE"),
        ("pattern { X -> Y; length(X,Y) = 4 }", "distance"),
        ("pattern { a >< b }", "crossing"),
        ("pattern { X >> Y }", "`>>`"),
        ("pattern { X -[1=obl, enhanced=yes]-> Y }", "`enhanced`"),
        ("pattern { X[textform=du] }", "`textform`"),
    ] {
        let (.., cause) = refusal(text);
        assert!(cause.contains(name) && cause.contains("not supported"), "{text}: {cause}");
    }
}

#[test]
fn a_request_past_a_limit_is_refused() {
    let repeated =
        |count, clause: fn(usize) -> String| format!("pattern {{ {} }}", (0..count).map(clause).join("; "));
    assert!(repeated(32, |node| format!("N{node}[]")).parse::<Request>().is_ok());
    for (text, limit) in [
        (repeated(33, |node| format!("N{node}[]")), "32 nodes"),
        (repeated(300, |_| "A << B".to_owned()), "256 items"),
        (repeated(17, |_| "A[form=re\"a\"]".to_owned()), "16 regular expressions"),
        (repeated(1, |_| "A[form=re\"((a{99}){99}){99}\"]".to_owned()), "too large"),
        (" ".repeat(70_000), "65536 bytes"),
    ] {
        let message = text.parse::<Request>().unwrap_err().to_string();
        assert!(message.contains(limit), "{message}");
    }
}
