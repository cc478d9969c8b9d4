//! Tree edits on CoNLL-U: text in, text out. Spaces in a row stand for tabs.

mod random_edits;

use treewright_base::TextEdit;
use treewright_syntax::AttributeKind::{
    Class, Column, Feature, Form, Lemma, Metadata, Misc, Relation,
};
use treewright_syntax::TreeEdit::*;
use treewright_syntax::{
    AttributeKey, AttributeKind, ChildPosition, EditMode, Format, NodeId, NodeKind, TreeEdit,
    TreeEditError,
};

use crate::assertions::read_document;

const SENTENCE: &str = "# sent_id = s
# text = We go to Rome.
1 We we PRON _ Case=Nom|Person=1 2 nsubj 2:nsubj _
2 go go VERB _ _ 0 root 0:root _
3 to to ADP _ _ 4 case 4:case _
4 Rome Rome PROPN _ _ 2 obl 2:obl:to CxnElt=2:Goal|SpaceAfter=No
5 . . PUNCT _ _ 2 punct 2:punct _
";

/// Returns the node in row `number`, counted from 1.
fn get_row(number: usize) -> NodeId {
    NodeId::from_index(number)
}

fn reattach(node: usize, parent: usize) -> TreeEdit {
    Reattach { node: get_row(node), parent: get_row(parent), position: ChildPosition::WordOrder }
}

fn set_value(node: usize, kind: AttributeKind, name: &str, value: &str) -> TreeEdit {
    SetAttribute { node: get_row(node), key: AttributeKey::new(kind, name), value: value.into() }
}

fn apply_in_mode(mode: EditMode, text: &str, edits: &[TreeEdit]) -> Result<String, TreeEditError> {
    let convert_line =
        |line: &str| if line.starts_with('#') { line.to_owned() } else { line.replace(' ', "\t") };
    let text: String = text.split_inclusive('\n').map(convert_line).collect();
    let edits = read_document(Format::Conllu, &text).create_editor(0, mode).apply_edits(edits)?;
    Ok(TextEdit::apply_all(&edits, &text).replace('\t', " "))
}

fn apply_edits(text: &str, edits: &[TreeEdit]) -> String {
    apply_in_mode(EditMode::Repairing, text, edits).unwrap()
}

/// Returns the HEAD, DEPREL and DEPS of each row of `text`.
fn collect_arcs(text: &str) -> Vec<String> {
    let rows = text.lines().filter(|line| !line.starts_with('#'));
    rows.map(|row| row.split(' ').collect::<Vec<_>>()[6..9].join(" ")).collect()
}

#[test]
fn attributes_change_only_their_cells_and_stay_sorted() {
    let edits = [
        set_value(1, Feature, "Number", "Plur"),
        RenameAttribute {
            node: get_row(1),
            key: AttributeKey::new(Feature, "Case"),
            new_name: "Role".into(),
        },
        set_value(2, Class, "", "AUX"),
        RemoveAttribute { node: get_row(3), key: Lemma.into() },
        set_value(4, Form, "", "Oslo"),
        set_value(0, Metadata, "sent_id", "t"),
        set_value(0, Metadata, "source", "web"),
    ];
    let expected = SENTENCE
        .replace("= s", "= t")
        .replace("Case=Nom|Person=1", "Number=Plur|Person=1|Role=Nom")
        .replace("VERB", "AUX")
        .replace("to to", "to _")
        .replace("Rome.", "Oslo.\n# source = web")
        .replace("4 Rome", "4 Oslo");
    assert_eq!(apply_edits(SENTENCE, &edits), expected);
}

#[test]
fn values_that_would_not_read_back_are_refused() {
    for edit in [
        set_value(1, Form, "", "a\tb"),
        set_value(1, Lemma, "", "_"),
        set_value(1, Feature, "A=B", "c"),
        set_value(1, Misc, "Gloss", "a|b"),
        set_value(1, Relation, "", "a b"),
        set_value(0, Metadata, "note", "a\nb"),
        set_value(0, Metadata, "global.columns", "ID FORM"),
    ] {
        let result = apply_in_mode(EditMode::Verbatim, SENTENCE, &[edit]);
        assert!(matches!(result, Err(TreeEditError::InvalidValue { .. })), "{result:?}");
    }
}

#[test]
fn deps_keeps_a_case_marker_where_the_relation_takes_one() {
    let get_arc = |edits: &[TreeEdit]| collect_arcs(&apply_edits(SENTENCE, edits)).remove(3);
    assert_eq!(get_arc(&[reattach(4, 1)]), "1 obl 1:obl:to");
    assert_eq!(get_arc(&[set_value(4, Relation, "", "nmod")]), "2 nmod 2:nmod:to");
    assert_eq!(get_arc(&[set_value(4, Relation, "", "obj")]), "2 obj 2:obj");
    assert_eq!(get_arc(&[Detach { node: get_row(4) }]), "_ obl _");
    assert_eq!(get_arc(&[Detach { node: get_row(4) }, reattach(4, 1)]), "1 obl 1:obl:to");
}

#[test]
fn deps_keeps_other_arcs_and_stays_connected() {
    let text =
        "1 a _ X _ _ 0 root 0:root _\n2 b _ X _ _ 1 obj 1:obj _\n3 c _ X _ _ 1 nsubj 2:ref _\n";
    let expected = ["0 root 0:root", "3 obj 3:obj", "1 nsubj 1:nsubj|2:ref"];
    assert_eq!(collect_arcs(&apply_edits(text, &[reattach(2, 3)])), expected);
}

#[test]
fn unspecified_deps_stays_unspecified() {
    let text = "1 a _ X _ _ 0 root _ _\n2 b _ X _ _ 1 obj _ _\n";
    assert_eq!(collect_arcs(&apply_edits(text, &[reattach(2, 0)])), ["2 obj _", "0 root _"]);
}

#[test]
fn head_and_dependent_swap_through_a_temporary_cycle() {
    let edited = apply_in_mode(EditMode::Verbatim, SENTENCE, &[reattach(4, 3), reattach(3, 2)]);
    assert_eq!(collect_arcs(&edited.unwrap())[2..4], ["2 case 2:case", "3 obl 3:obl:to"]);
}

#[test]
fn new_cycle_or_root_is_refused_and_an_existing_cycle_is_editable() {
    let apply_verbatim = |text, edit| apply_in_mode(EditMode::Verbatim, text, &[edit]);
    assert_eq!(apply_verbatim(SENTENCE, reattach(4, 3)), Err(TreeEditError::Cycle));
    assert!(matches!(
        apply_verbatim(SENTENCE, reattach(4, 0)),
        Err(TreeEditError::InvalidTree { .. })
    ));
    let cyclic = SENTENCE.replace("2 obl 2:obl", "3 obl 3:obl");
    assert_eq!(apply_verbatim(&cyclic, reattach(4, 2)).unwrap(), SENTENCE);
    assert!(apply_verbatim(&cyclic, reattach(1, 3)).unwrap().contains("3 nsubj 3:nsubj"));
}

#[test]
fn dependent_replaces_a_deleted_root() {
    let expected = "# sent_id = s
# text = We to Rome.
1 We we PRON _ Case=Nom|Person=1 3 nsubj 3:nsubj _
2 to to ADP _ _ 3 case 3:case _
3 Rome Rome PROPN _ _ 0 root 0:root SpaceAfter=No
4 . . PUNCT _ _ 3 punct 3:punct _
";
    assert_eq!(apply_edits(SENTENCE, &[DeleteNode { node: get_row(2) }]), expected);
}

#[test]
fn insertion_renumbers_references_and_keeps_line_endings() {
    let create_insertion = |kind, position| InsertNode {
        parent: Some(get_row(2)),
        position,
        kind,
        attributes: vec![(Form.into(), "do".into()), (Relation.into(), "aux".into())],
    };
    let edits = [
        create_insertion(NodeKind::Word, ChildPosition::Before(get_row(2))),
        create_insertion(NodeKind::EmptyElement, ChildPosition::Last),
    ];
    let expected = "# sent_id = s
# text = We do go to Rome.
1 We we PRON _ Case=Nom|Person=1 3 nsubj 3:nsubj _
2 do _ X _ _ 3 aux 3:aux _
3 go go VERB _ _ 0 root 0:root _
4 to to ADP _ _ 5 case 5:case _
5 Rome Rome PROPN _ _ 3 obl 3:obl:to CxnElt=3:Goal|SpaceAfter=No
6 . . PUNCT _ _ 3 punct 3:punct _
6.1 do _ _ _ _ _ _ 3:aux _";
    let text = SENTENCE.trim_end().replace('\n', "\r\n");
    assert_eq!(apply_edits(&text, &edits), expected.replace('\n', "\r\n"));
}

#[test]
fn word_splits_into_a_multiword_token_and_merges_back() {
    let text = "# text = du  pain\n1 du _ ADP _ _ 2 case _ _\n2 pain _ NOUN _ _ 0 root _ _\n";
    let split =
        apply_edits(text, &[SplitWord { node: get_row(1), forms: vec!["d".into(), "u".into()] }]);
    assert!(split.starts_with(
        "# text = du  pain\n1 d _ ADP _ _ 3 case _ SpaceAfter=No\n2 u _ X _ _ 1 dep _ _\n"
    ));
    let token = apply_edits(
        &split,
        &[MakeMultiwordToken { first: get_row(1), last: get_row(2), form: "du".into() }],
    );
    assert!(token.contains("\n1-2 du _ _ _ _ _ _ _ _\n1 d _ ADP _ _ 3 case _ _\n"));
    assert_eq!(apply_edits(&token, &[DissolveMultiwordToken { node: get_row(1) }]), split);
    assert_eq!(apply_edits(&token, &[MergeWords { first: get_row(2), last: get_row(3) }]), text);
}

#[test]
fn sentence_splits_and_merges() {
    let expected = "# sent_id = s
# text = We go
1 We we PRON _ Case=Nom|Person=1 2 nsubj 2:nsubj _
2 go go VERB _ _ 0 root 0:root _

# sent_id = s-w3
# text = to Rome.
1 to to ADP _ _ 2 case 2:case _
2 Rome Rome PROPN _ _ 0 root 0:root SpaceAfter=No
3 . . PUNCT _ _ 2 punct 2:punct _
";
    assert_eq!(apply_edits(SENTENCE, &[SplitSentence { node: get_row(3) }]), expected);
    let merged = SENTENCE
        .replace("obl 2:obl:to CxnElt=2:Goal|", "parataxis 2:parataxis ")
        .replace("2 punct 2:", "4 punct 4:");
    assert_eq!(apply_edits(expected, &[MergeWithNextSentence]), merged);
}

#[test]
fn conllu_plus_is_edited_in_its_own_columns() {
    let text =
        "# global.columns = FORM ID NER HEAD DEPREL\na 1 _ 0 root\nb 2 LOC 1 obj\nc 3 _ 2 det\n";
    let edits = [set_value(3, Column, "NER", "PER"), DeleteNode { node: get_row(2) }];
    assert!(apply_edits(text, &edits).ends_with("\na 1 _ 0 root\nc 2 PER 1 det\n"));
    let result = apply_in_mode(EditMode::Repairing, text, &[set_value(1, Lemma, "", "a")]);
    assert!(matches!(result, Err(TreeEditError::Unsupported { .. })));
}

#[test]
fn split_sentence_gets_an_unused_id() {
    let text = format!("{SENTENCE}\n{}", SENTENCE.replace("= s\n", "= s-w3\n"));
    let edited = apply_edits(&text, &[SplitSentence { node: get_row(3) }]);
    let ids: Vec<_> = edited.lines().filter_map(|line| line.strip_prefix("# sent_id = ")).collect();
    assert_eq!(ids, ["s", "s-w3-2", "s-w3"]);
}
