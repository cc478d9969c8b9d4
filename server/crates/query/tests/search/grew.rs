//! The parts of Grew that the comparison with the naive matcher does not generate.

use treewright_query::{GrewLexer, Query, QueryOptions};
use treewright_syntax::Format;

use crate::fixture::{assert_counts, assert_errors, collect_matches, read_document};

const SENTENCE: &str = "# sent_id = s1\n\
    1\tZoe\u{308}\tZoe\tPROPN\t_\tNumber[psor]=Sing\t4\tnsubj:pass\t4:nsubj:pass\t_\n\
    2-3\tisn't\t_\t_\t_\t_\t_\t_\t_\t_\n\
    2\tis\tbe\tAUX\t_\tPerson=3\t4\taux\t4:aux\t_\n\
    3\tn't\tnot\tPART\t_\t_\t4\tadvmod\t4:advmod\t_\n\
    4\tsinging\tsing\tVERB\t_\t_\t0\troot\t0:root\tSpaceAfter=No\n\
    4.1\tsinging\tsing\tVERB\t_\t_\t_\t_\t4:conj\t_\n\n";

#[test]
fn features_labels_and_global_items_match() {
    assert_counts(
        &read_document(Format::Conllu, SENTENCE),
        &QueryOptions::default(),
        &[
            ("pattern { X [] }", 5),
            ("pattern { X [form=\"__0__\"] }", 1),
            ("pattern { X [form=\"Zoë\", Number__psor=Sing] }", 1),
            ("pattern { X [SpaceAfter=No]|[upos=VERB|AUX] } % comment", 2),
            ("pattern { X [Person<>1] }", 1),
            ("pattern { X [textform=\"isn't\"]; Y [textform=\"_\"]; X < Y }", 1),
            ("pattern { X [form=re\"i\\(s\\|t\\)\"] }", 1),
            ("pattern { X [form=re\"(is)\"] }", 0),
            ("pattern { X [form=/SING/i] }", 0),
            ("pattern { X [form=/SING.*/i] }", 1),
            ("pattern { X -[1=nsubj, 2=*]-> Y }", 1),
            ("pattern { X -[^aux|root]-> Y }", 2),
            ("pattern { X -[!2]-> Y; delta(X,Y) = -2 }", 1),
            ("pattern { e: X -> Y; f: X -> Z; e << f; e.label <> f.label }", 3),
            ("pattern { e: X -[nsubj:pass]-> Y; Z << e; Z.Person >= 3 }", 1),
            ("pattern { X -> Y; X -> Z; Y.__id__ < Z.__id__ }", 3),
            ("global { is_tree; is_projective; is_not_cyclic; sent_id = \"s1\"|\"s2\" }", 1),
            ("pattern { meta.sent_id <> \"s1\" }", 0),
        ],
    );
}

#[test]
fn enhanced_graph_adds_edges_and_empty_nodes() {
    let options = QueryOptions { enhanced: true, ..QueryOptions::default() };
    assert_counts(
        &read_document(Format::Conllu, SENTENCE),
        &options,
        &[
            ("pattern { X -> Y }", 9),
            ("pattern { X -[aux]-> Y }", 1),
            ("pattern { X -[1=aux]-> Y }", 2),
            ("pattern { X -[E:conj]-> Y; Y [wordform=\"__EMPTY__\"] }", 1),
            ("global { is_forest }", 0),
        ],
    );
}

#[test]
fn match_binds_edges_and_regex_groups() {
    let request = "pattern { e: * -> X; X [form=/(?<stem>.*)(ing)/] }";
    let matches = collect_matches(
        request,
        &QueryOptions::default(),
        &read_document(Format::Conllu, SENTENCE),
    );
    let variables = Vec::from_iter(matches[0].iter_variables());
    assert_eq!(variables, [("X.form.1", "sing"), ("stem", "sing"), ("X.form.2", "ing")]);
    assert_eq!(matches[0].get_edge("e").map(|edge| edge.label.as_str()), Some("root"));
}

#[test]
fn embedded_request_ends_before_the_first_other_token() {
    let mut lexer = GrewLexer::new("pattern { X [] } without { X -> Y } commands { }");
    let query = Query::parse_grew(&mut lexer, &QueryOptions::default()).expect("valid request");
    assert_eq!(Vec::from_iter(query.names().iter_nodes()), ["X"]);
    assert!(lexer.is_at("commands"));
}

#[test]
fn error_has_a_range_and_a_cause() {
    assert_errors(&[
        ("pattern { X [upos=] }", "]", "expected a value"),
        ("pattern { X []", "", "expected `}`"),
        ("pattern { X [] } commands { }", "commands", "expected `pattern`"),
        ("pattern { X []; Y.upos = X.upos }", "Y", "not declared"),
        ("pattern { X [form=/a)(b/] }", "/a)(b/", "invalid regular expression"),
        ("pattern { X [Number[psor]=Sing] }", "[", "Number__psor"),
        ("pattern { e: X -> Y; e: Y -> Z }", "e", "declared twice"),
        ("pattern { X >< Y }", "X >< Y", "cannot relate"),
        ("global { is_green }", "is_green", "is_tree"),
    ]);
}
