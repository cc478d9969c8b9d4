//! Operations on trees, and the parser's help with them.

use treewright_ide::{
    EditableSentence, LabelPosition, Operation, OperationError, compute_operation_edit,
    find_next_unfinished_sentence, rank_labels, rank_targets,
};
use treewright_parser::Model;
use treewright_syntax::{NodeId, TreeEditError};

use crate::fixture::Fixture;

const TREE: &str = "(S (NP (D the) (N dog)) (VP (V saw) (NP (D a) (N cat))))\n";

const ROWS: &str = "1 the _ D _ _ 2 det _ _\n2 dog _ N _ _ 3 nsubj _ _\n3 ran _ V _ _ 0 root _ _\n";

/// A sentence in `a.EXTENSION`, in a corpus whose model is trained on another file.
struct Case {
    fixture: Fixture,
    model: Model,
}

impl Case {
    fn new(extension: &str, training_text: &str, text: &str) -> Self {
        let separator = if extension == "conllu" { "\t" } else { " " };
        let create_fixture = |text: &str| {
            let [training_text, text] = [training_text, text].map(|it| it.replace(' ', separator));
            Fixture::new(&format!("//- t.{extension}\n{training_text}//- a.{extension}\n{text}"))
        };
        Self { fixture: create_fixture(text), model: create_fixture("").train_model() }
    }

    fn get_sentence(&self) -> EditableSentence<'_> {
        let sentence = EditableSentence::from_offset(self.fixture.context(), 0, Some(&self.model));
        sentence.unwrap().with_proposal()
    }

    /// Returns the node at the first occurrence of `text`.
    fn find_node(&self, text: &str) -> NodeId {
        self.get_sentence().find_node(self.fixture.get_text().find(text).unwrap()).unwrap()
    }

    /// Returns the text after `operation`, with a space for each tab.
    fn apply_operation(&self, operation: Operation) -> Result<String, OperationError> {
        let edit = compute_operation_edit(&self.get_sentence(), &operation)?;
        Ok(self.fixture.apply_edits(&edit.edits).replace('\t', " "))
    }
}

#[test]
fn a_wrap_covers_whole_phrases_and_refuses_to_cross_one() {
    let case = Case::new("mrg", TREE, TREE);
    let create_wrap = |first, last| Operation::Wrap {
        first: case.find_node(first),
        last: case.find_node(last),
        label: "X".into(),
    };
    let edit = compute_operation_edit(&case.get_sentence(), &create_wrap("cat", "saw")).unwrap();
    let expected = "(S (NP (D the) (N dog)) (VP (X (V saw) (NP (D a) (N cat)))))\n";
    assert_eq!(case.fixture.apply_edits(&edit.edits), expected);
    let verb = case.find_node("saw");
    assert_eq!(edit.created_node, Some(verb));
    assert_eq!(edit.new_ids[verb.index()], Some(NodeId::from_index(verb.index() + 1)));
    let error = OperationError::CrossingPhrase("NP".into());
    assert_eq!(case.apply_operation(create_wrap("dog", "cat")), Err(error));
}

#[test]
fn a_move_that_reorders_words_or_makes_a_cycle_is_refused() {
    let case = Case::new("mrg", TREE, TREE);
    let move_to_vp =
        Operation::Reattach { node: case.find_node("the"), parent: case.find_node("VP") };
    assert_eq!(case.apply_operation(move_to_vp), Err(TreeEditError::ReorderedWords.into()));
    let case = Case::new("conllu", ROWS, ROWS);
    let move_down =
        Operation::Reattach { node: case.find_node("dog"), parent: case.find_node("the") };
    assert_eq!(case.apply_operation(move_down), Err(TreeEditError::Cycle.into()));
}

#[test]
fn a_cycle_can_be_repaired() {
    let case = Case::new("conllu", ROWS, &ROWS.replace("3 nsubj", "1 nsubj"));
    let operation =
        Operation::Reattach { node: case.find_node("dog"), parent: case.find_node("ran") };
    assert_eq!(case.apply_operation(operation).unwrap(), ROWS);
}

#[test]
fn a_column_of_entries_is_set_as_a_whole() {
    let case = Case::new("conllu", ROWS, &ROWS.replace("N _ _", "N _ Case=Nom|Number=Sing"));
    let set_attribute = |name: &str, value: &str| {
        let (node, name, value) = (case.find_node("dog"), name.into(), value.into());
        case.apply_operation(Operation::SetAttribute { node, name, value })
    };
    assert_eq!(
        set_attribute("feats", "Number=Plur").unwrap(),
        ROWS.replace("N _ _", "N _ Number=Plur")
    );
    assert_eq!(set_attribute("feats.Case", "").unwrap(), ROWS.replace("N _ _", "N _ Number=Sing"));
    assert_eq!(
        set_attribute("colour", "red"),
        Err(OperationError::UnknownAttribute("colour".into()))
    );
}

#[test]
fn a_merged_word_has_the_annotation_of_the_head_and_matches_the_text() {
    let rows = ROWS.replace("dog _ N _ _ 3 nsubj _ _", "dog dog N _ Typo=Yes 3 nsubj _ Gloss=d");
    let case = Case::new("conllu", ROWS, &format!("#text=the\u{a0}dog\u{a0}ran\n{rows}"));
    let [first, last] = ["1\tthe", "2\tdog"].map(|row| case.find_node(row));
    let expected = "#text=the dog ran\n1 the dog dog N _ Typo=Yes 2 nsubj _ Gloss=d\n2 ran _ V _ _ 0 root _ _\n";
    assert_eq!(case.apply_operation(Operation::MergeWords { first, last }).unwrap(), expected);
}

#[test]
fn merged_sentences_keep_their_multiword_expressions_distinct() {
    let header = "#global.columns=ID FORM HEAD DEPREL PARSEME:MWE\n";
    let rows = "1 gave 0 root 1:VPC\n2 up 1 dep 1\n\n";
    let case = Case::new("conllu", ROWS, &[header, rows, rows].concat());
    let merged = case.apply_operation(Operation::MergeSentences).unwrap();
    assert!(merged.contains("2 up 1 dep 1\n3 gave 1 parataxis 2:VPC\n4 up 3 dep 2\n"), "{merged}");
}

#[test]
fn an_unfinished_sentence_is_edited_from_its_proposal() {
    let unfinished = "1 the _ D _ _ _ _ _ _\n2 dog _ N _ _ _ _ _ _\n3 ran _ V _ _ _ _ _ _\n";
    let case = Case::new("conllu", ROWS, unfinished);
    assert_eq!(case.apply_operation(Operation::AcceptSentence).unwrap(), ROWS);
    let operation =
        Operation::Reattach { node: case.find_node("the"), parent: case.find_node("ran") };
    assert_eq!(case.apply_operation(operation).unwrap(), ROWS.replace("2 det", "3 det"));
}

#[test]
fn accepting_a_node_changes_only_that_node() {
    let case = Case::new("mrg", TREE, "(S (D the) (N dog) (XP (V saw) (NP (D a) (N cat))))\n");
    let accept_node =
        |text| case.apply_operation(Operation::AcceptNode { node: case.find_node(text) });
    assert_eq!(accept_node("the").unwrap(), TREE.replace("VP", "XP"));
    assert_eq!(accept_node("XP").unwrap(), "(S (D the) (N dog) (VP (V saw) (NP (D a) (N cat))))\n");
    assert_eq!(accept_node("cat"), Err(OperationError::NoDifference));
}

#[test]
fn accepting_an_arc_also_adopts_the_arc_that_would_close_a_cycle() {
    let reversed = ROWS.replace("2 det", "3 nsubj").replace("N _ _ 3 nsubj", "N _ _ 1 det");
    let case = Case::new("conllu", ROWS, &reversed);
    let operation = Operation::AcceptNode { node: case.find_node("the") };
    assert_eq!(case.apply_operation(operation).unwrap(), ROWS);
}

#[test]
fn a_reparse_keeps_the_pinned_arcs() {
    let case = Case::new("conllu", ROWS, &ROWS.replace("det", "amod").replace("nsubj", "obj"));
    let operation = Operation::Reparse { pinned: vec![case.find_node("dog")] };
    assert_eq!(case.apply_operation(operation).unwrap(), ROWS.replace("nsubj", "obj"));
}

#[test]
fn a_reparse_that_would_remove_the_phrase_of_a_trace_is_refused_until_it_is_pinned() {
    let text = "(S (NP (D the) (N dog)) (XP (V saw) (YP (NP (-NONE- *)) (D a)) (N cat)))\n";
    let case = Case::new("mrg", TREE, text);
    let reparse = |pinned| case.apply_operation(Operation::Reparse { pinned });
    assert_eq!(reparse(Vec::new()), Err(OperationError::TraceRemoved));
    assert!(reparse(vec![case.find_node("YP")]).unwrap().contains("(YP (NP (-NONE- *)) (D a))"));
}

#[test]
fn targets_are_legal_and_the_parsers_choice_is_first() {
    let case = Case::new("mrg", TREE, "(S (NP (D the)) (N dog) (VP (V saw) (NP (D a) (N cat))))\n");
    let targets = rank_targets(&case.get_sentence(), case.find_node("dog"));
    let mut nodes: Vec<_> = targets.iter().map(|target| target.node).collect();
    nodes[1..].sort_unstable();
    assert_eq!(nodes, ["NP", "S", "VP"].map(|text| case.find_node(text)));

    let case = Case::new("conllu", ROWS, ROWS);
    let targets = rank_targets(&case.get_sentence(), case.find_node("dog"));
    let nodes: Vec<_> = targets.iter().map(|target| target.node).collect();
    assert_eq!(nodes, [case.find_node("ran"), NodeId::SENTENCE]);
}

#[test]
fn labels_are_ranked_for_the_position() {
    let case = Case::new("mrg", TREE, "(S (D the) (N dog) (V saw) (NP (D a) (N cat)))\n");
    let get_best_label = |first, last| {
        let position = LabelPosition::NewPhrase(case.find_node(first), case.find_node(last));
        rank_labels(&case.get_sentence(), position).swap_remove(0).label
    };
    assert_eq!([get_best_label("the", "dog"), get_best_label("saw", "cat")], ["NP", "VP"]);
}

#[test]
fn an_unannotated_corpus_has_its_declared_and_universal_labels() {
    let collect_labels = |settings: &str, create_position: fn(NodeId) -> LabelPosition| {
        let row = "1 dog _ _ _ _ _ _ _ _\n".replace(' ', "\t");
        let fixture =
            Fixture::new(&format!("//- treewright.toml\n{settings}\n//- a.conllu\n{row}"));
        let sentence = EditableSentence::from_offset(fixture.context(), 0, None).unwrap();
        let labels = rank_labels(&sentence, create_position(sentence.find_node(2).unwrap()));
        Vec::from_iter(labels.into_iter().map(|ranked| ranked.label))
    };
    assert!(collect_labels("", LabelPosition::Label).is_empty());
    assert_eq!(collect_labels("labels.relations = ['agent']", LabelPosition::Label), ["agent"]);
    assert!(collect_labels("ud.language = 'en'", LabelPosition::Label).contains(&"iobj".into()));
    assert!(collect_labels("ud.language = 'en'", LabelPosition::Class).contains(&"NOUN".into()));
}

#[test]
fn the_search_for_an_unfinished_sentence_continues_at_the_start() {
    let fixture = Fixture::new("//- a.wca\none n\n\ntwo n shift\n\n$0three n\n");
    let next = find_next_unfinished_sentence(fixture.context(), fixture.cursor_offset).unwrap();
    assert_eq!(next.words()[0].form.as_str(), "one");
}
