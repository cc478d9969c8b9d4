//! Tests of the annotation trees of valid and invalid blocks, and of their co-index edges.

use treewright_syntax::{
    AnnotationTree, AttributeKind, Format, NodeId, NodeKind, collect_coindex_edges,
};

use crate::assertions::{format_errors, read_document};

fn inspect_tree<T>(format: Format, text: &str, inspect: impl FnOnce(&AnnotationTree) -> T) -> T {
    let document = read_document(format, text);
    assert_eq!(document.blocks().len(), 1);
    inspect(&document.build_annotation_tree(&document.blocks()[0]))
}

/// Returns `text` with a tab for each space outside comments.
pub fn replace_spaces_with_tabs(text: &str) -> String {
    let convert =
        |line: &str| if line.starts_with('#') { line.into() } else { line.replace(' ', "\t") };
    text.split_inclusive('\n').map(convert).collect()
}

fn format_attributes(tree: &AnnotationTree, node: NodeId) -> String {
    let attributes = tree.iter_attributes(node).map(|attribute| {
        assert_eq!(&tree.text()[attribute.range.unwrap().to_range()], attribute.value);
        format!("{:?}({})={}", attribute.kind, attribute.name, attribute.value).replace("()", "")
    });
    attributes.collect::<Vec<_>>().join(" ")
}

/// Returns each word as its form and the index of its head's row.
fn format_heads(tree: &AnnotationTree) -> Vec<String> {
    let format_word = |&word: &NodeId| {
        let head = tree.get_parent(word).map_or("?".into(), |head| head.index().to_string());
        format!("{}>{head}", tree.get_value(word, AttributeKind::Form).unwrap())
    };
    tree.words().iter().map(format_word).collect()
}

fn format_subtree(tree: &AnnotationTree, node: NodeId) -> String {
    let values =
        [AttributeKind::Label, AttributeKind::LeafText].map(|kind| tree.get_value(node, kind));
    let children = tree.get_children(node).iter().map(|&child| format_subtree(tree, child));
    let parts: Vec<_> = values.into_iter().flatten().map(String::from).chain(children).collect();
    if node == NodeId::SENTENCE { parts.join(" ") } else { format!("({})", parts.join(" ")) }
}

fn recover_tree(text: &str) -> String {
    inspect_tree(Format::Brackets, text, |tree| format_subtree(tree, NodeId::SENTENCE))
}

fn format_coindex_edges(text: &str) -> Vec<String> {
    inspect_tree(Format::Brackets, text, |tree| {
        let get_label = |node| tree.get_value(node, AttributeKind::Label).unwrap();
        let edges = collect_coindex_edges(tree).into_iter();
        edges
            .map(|edge| {
                format!("{} {} {}", get_label(edge.source), edge.label, get_label(edge.target))
            })
            .collect()
    })
}

#[test]
fn conllu_rows_have_attributes_tokens_and_enhanced_arcs() {
    let text = replace_spaces_with_tabs(
        "# sent_id = a\n1-2 du _ _ _ _ _ _ _ _\n1 de de ADP _ _ 2 case 2.1:case _\n\
         2 le le DET D A=b|C=d 0 root 0:root X\n2.1 _ _ _ _ _ _ _ 2:conj:et _\n",
    );
    inspect_tree(Format::Conllu, &text, |tree| {
        assert_eq!(tree.find_sentence_id().unwrap().value, "a");
        assert_eq!(tree.get_tokens(tree.nodes()[1]).to_range(), 0..2);
        assert_eq!(tree.get_kind(tree.nodes()[4]), NodeKind::EmptyElement);
        assert_eq!(
            format_attributes(tree, tree.words()[1]),
            "RowId=2 Form=le Lemma=le Upos=DET Xpos=D Feature(A)=b Feature(C)=d Head=0 \
             Relation=root Misc(X)="
        );
        let arcs = tree.iter_enhanced_arcs().map(|arc| (arc.source.index(), arc.label));
        assert_eq!(arcs.collect::<Vec<_>>(), [(4, "case"), (0, "root"), (3, "conj:et")]);
    });
}

#[test]
fn project_columns_are_attributes_in_text_order() {
    let text = "# global.columns = FORM A:X ID A:Y\ndog\tx\t1\t_\n";
    let attributes =
        inspect_tree(Format::Conllu, text, |tree| format_attributes(tree, tree.words()[0]));
    assert_eq!(attributes, "Form=dog Column(A:X)=x RowId=1");
}

#[test]
fn malformed_rows_are_nodes() {
    let text = "1\ta\t_\tX\t_\t_\t2\n2 b _ X _ _ 0 root _ _\nx\tc\t_\tX\t_\t_\t2\tdep\t_\t_\n\
                4-9\tde\n4\td\t\tX\t_\t_\t9\tdep\t_\t_\n";
    inspect_tree(Format::Conllu, text, |tree| {
        assert_eq!(format_heads(tree), ["a>2", "b>0", "c>2", "d>?"]);
        assert_eq!(tree.get_tokens(tree.nodes()[4]).to_range(), 3..4);
    });
}

#[test]
fn cycle_and_second_root_are_errors_on_an_intact_tree() {
    let text = replace_spaces_with_tabs(
        "1 a _ X _ _ 2 dep _ _\n2 b _ X _ _ 1 dep _ _\n3 c _ X _ _ 0 root _ _\n4 d _ X _ _ 0 root _ _\n",
    );
    assert_eq!(format_errors(&read_document(Format::Conllu, &text)).len(), 2);
    assert_eq!(inspect_tree(Format::Conllu, &text, format_heads), ["a>2", "b>1", "c>0", "d>0"]);
}

#[test]
fn indentation_locates_a_missing_or_extra_bracket() {
    let expected = "(S (NP (D a) (N b)) (VP (V c) (NP (N d)) (ADV e)) (. f))";
    let valid =
        "(S (NP (D a) (N b))\n   (VP (V c)\n       (NP (N d))\n       (ADV e))\n   (. f))\n";
    assert_eq!(recover_tree(valid), expected);
    for (offset, _) in valid.match_indices(')') {
        let (prefix, suffix) = valid.split_at(offset);
        assert_eq!(recover_tree(&[prefix, &suffix[1..]].concat()), expected, "missing at {offset}");
        if !suffix.starts_with(") (") {
            assert_eq!(
                recover_tree(&[prefix, ")", suffix].concat()),
                expected,
                "extra at {offset}"
            );
        }
    }
}

#[test]
fn word_between_nodes_is_a_word_without_a_class() {
    assert_eq!(recover_tree("(NP a (A b) c (N d))"), "(NP (a) (A b) (c) (N d))");
}

#[test]
fn labels_have_a_lemma_and_features() {
    inspect_tree(Format::Brackets, "( (NP-SUJ##g=f## (N##lem=dog|n=p## dogs)) (ID a.1))", |tree| {
        assert_eq!(
            format_attributes(tree, tree.nodes()[2]),
            "Label=NP-SUJ##g=f## Category=NP FunctionTag(SUJ)=SUJ Feature(g)=f"
        );
        assert_eq!(
            format_attributes(tree, tree.words()[0]),
            "Label=N##lem=dog|n=p## Class=N Lemma=dog Feature(n)=p LeafText=dogs Form=dogs"
        );
        assert_eq!(tree.find_sentence_id().unwrap().value, "a.1");
    });
}

#[test]
fn historical_traces_and_gaps_link_to_their_antecedents() {
    let text = "(IP-MAT-2 (CP-REL (WNP-1 0) (IP-SUB (NP-SBJ *T*-1) (VBD-3 a) (VB *-3))) \
                (IP-MAT=2 (N-4 b)))";
    assert_eq!(format_coindex_edges(text), ["WNP-1 1 NP-SBJ", "IP-MAT-2 2 IP-MAT=2", "VBD-3 3 VB"]);
}

#[test]
fn index_on_the_phrase_of_a_trace_links_to_the_antecedent() {
    let text = "(S (NP-SBJ-1 (NN a)) (VP (VBN b) (NP-1 (-NONE- *)) \
                (SBAR (NP-2 (-NONE- *T*)) (WHNP-2 (-NONE- 0)))))";
    assert_eq!(format_coindex_edges(text), ["NP-SBJ-1 1 NP-1", "WHNP-2 2 NP-2"]);
}

#[test]
fn trace_can_be_the_antecedent_of_another_trace() {
    let text = "(CP (WNP-1 0) (NP-SBJ-2 *T*-1) (VB a) (NP-OB1 *-2))";
    assert_eq!(format_coindex_edges(text), ["WNP-1 1 NP-SBJ-2", "NP-SBJ-2 2 NP-OB1"]);
}

#[test]
fn trace_without_an_antecedent_has_no_edge() {
    assert_eq!(format_coindex_edges("(S (NP (-NONE- *T*-1)) (NP (-NONE- *-1)) (V a))"), [""; 0]);
}
