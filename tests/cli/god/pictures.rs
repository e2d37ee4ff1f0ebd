use aserdex::graph::GraphId;
use aserdex::render::pictures::{Arcs, write_arcs_page};
use aserdex::{Index, Kind};

use super::{clause, repeated};
use crate::harness::Scratch;

fn marked_up() -> Scratch {
    Scratch::indexed(&repeated(&[(6, &clause("<script>x", "say", "\"a\\&b"))]))
}

#[test]
fn corpus_text_stays_text_in_every_graph_format() {
    let scratch = marked_up();
    let written = |format| scratch.ok(&["god", "idx", "say", "--format", format, "--evidence", "1"]);
    for format in ["html", "graphml"] {
        assert!(
            !written(format).contains("<script>x") && written(format).contains("&#60;script&#62;x"),
            "{format}"
        );
    }
    assert!(written("dot").contains(r#"[label="\"a\\&amp;b"]"#));
    assert!(
        written("turtle")
            .contains(r#"<urn:aserdex:term:%22a%5C%26b> a owl:NamedIndividual ; rdfs:label "\"a\\&b""#)
    );
}

#[test]
fn a_page_of_arcs_marks_words_and_labels_edges() {
    let scratch = marked_up();
    let index = Index::open(scratch.path("idx")).unwrap();
    let arcs =
        index.decode(Kind::Sentence, GraphId(0)).map(|graph| Arcs { graph, marks: vec![(0, "<S>".into())] });
    let mut page = Vec::new();
    write_arcs_page(&mut page, "<b>", std::iter::once(arcs)).unwrap();
    let page = String::from_utf8(page).unwrap();
    assert!(["<script", "<S>", "<b>"].iter().all(|markup| !page.contains(markup)), "{page}");
    assert_eq!(
        [r#"class="mark""#, ">nsubj<", ">obj<", "1 graph<"].map(|part| page.matches(part).count()),
        [1; 4]
    );
}
