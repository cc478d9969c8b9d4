//! From pasted text to an accepted sentence that looks like its neighbours.

use insta::assert_snapshot;
use treewright_base::TextRange;
use treewright_ide::{
    EditableSentence, Operation, append_running_text, compute_operation_edit, convert_running_text,
};
use treewright_parser::Model;
use treewright_transition::Task;

use crate::fixture::Fixture;

/// Spaces in rows stand for tabs.
const CONLLU: &str = "\
# sent_id = web-08
# text = Dogs bark.
1 Dogs dog NOUN NNS Number=Plur 2 nsubj 2:nsubj _
2 bark bark VERB VBP Tense=Pres 0 root 0:root SpaceAfter=No
3 . . PUNCT . _ 2 punct 2:punct _

# sent_id = web-09
# text = Cats can't sing.
1 Cats cat NOUN NNS Number=Plur 4 nsubj 4:nsubj _
2-3 can't _ _ _ _ _ _ _ _
2 ca can AUX MD _ 4 aux 4:aux _
3 n't not PART RB _ 4 advmod 4:advmod _
4 sing sing VERB VB VerbForm=Inf 0 root 0:root SpaceAfter=No
5 . . PUNCT . _ 4 punct 4:punct _

";

const HISTORICAL: &str = "\
( (IP-MAT (NP-SBJ (D the-the) (NS dogs-dog))
\t  (VBD barked-bark)
\t  (. .-.))
  (ID TALE,.1))

( (IP-MAT (CONJ and-and)
\t  (NP-SBJ *con*)
\t  (VBD saw-see)
\t  (NP-OB1 (NS cats-cat)
\t\t  (CP-REL (WNP-1 0)
\t\t\t  (C that-that)
\t\t\t  (IP-SUB (NP-SBJ *T*-1)
\t\t\t\t  (VBD slept-sleep))))
\t  (. .-.))
  (ID TALE,.2))

";

fn insert_tabs(text: &str) -> String {
    let is_row = |line: &str| line.starts_with(|first: char| first.is_ascii_digit());
    let convert = |line: &str| if is_row(line) { line.replace(' ', "\t") } else { line.into() };
    text.split_inclusive('\n').map(convert).collect()
}

/// A corpus file that is edited step by step, with the model of its first text.
struct Session {
    name: &'static str,
    corpus: String,
    model: Model,
}

impl Session {
    fn new(name: &'static str, corpus: &str) -> Self {
        let corpus = insert_tabs(corpus);
        let model = Fixture::new(&format!("//- {name}\n{corpus}")).train_model();
        Self { name, corpus, model }
    }

    /// Returns the file with `text` appended and the cursor at its end.
    fn create_fixture(&self, text: &str) -> Fixture {
        Fixture::new(&format!("//- {}\n{}{}$0", self.name, self.corpus, insert_tabs(text)))
    }

    /// Returns the appended `text` after the first action whose title starts with `title`.
    fn apply_action(&self, text: &str, title: &str) -> String {
        let fixture = self.create_fixture(text);
        let actions = fixture.collect_actions(fixture.cursor_offset, Some(&self.model));
        let action = actions.iter().find(|action| action.title.starts_with(title));
        let edited = fixture.apply_action(action.unwrap(), &self.model).unwrap();
        edited.strip_prefix(&self.corpus).unwrap().into()
    }

    fn paste_and_accept(&self, text: &str) -> String {
        self.apply_action(&self.apply_action(text, "Turn the text"), "Accept the parser")
    }
}

#[test]
fn pasted_text_gets_ids_and_multiword_tokens_and_has_no_rules() {
    let session = Session::new("a.conllu", CONLLU);
    let converted = session.apply_action("Dogs can't sing. Cats bark.", "Turn the text");
    assert!(converted.ends_with("_\n\n"));
    assert_snapshot!(converted.replace('\t', " "), @r"
    # sent_id = web-10
    # text = Dogs can't sing.
    1 Dogs _ _ _ _ _ _ _ _
    2-3 can't _ _ _ _ _ _ _ _
    2 ca _ _ _ _ _ _ _ _
    3 n't _ _ _ _ _ _ _ _
    4 sing _ _ _ _ _ _ _ SpaceAfter=No
    5 . _ _ _ _ _ _ _ _

    # sent_id = web-11
    # text = Cats bark.
    1 Cats _ _ _ _ _ _ _ _
    2 bark _ _ _ _ _ _ _ SpaceAfter=No
    3 . _ _ _ _ _ _ _ _
    ");
    let fixture = session.create_fixture(&converted);
    let corpus = fixture.context().corpus;
    let blocks = corpus.collect_blocks();
    for sentence in blocks[2..].iter().map(|block| block.valid_sentence().unwrap()) {
        assert!(Task::ALL.iter().all(|task| !task.has_rules(corpus.config(), sentence)));
    }
}

#[test]
fn only_one_action_converts_the_text() {
    let fixture = Session::new("a.conllu", CONLLU).create_fixture("Cats bark.");
    let actions = fixture.collect_actions(fixture.cursor_offset, None);
    assert_eq!(actions.iter().filter(|action| action.title.contains("into sentences")).count(), 1);
}

#[test]
fn comments_above_the_text_keep_their_id_and_lose_their_text() {
    let text = "# newdoc\n# sent_id = own\n# text = old\nCats bark. Dogs bark.\n";
    let converted = Session::new("a.conllu", CONLLU).apply_action(text, "Turn the text");
    assert_snapshot!(Vec::from_iter(converted.lines().filter(|line| line.starts_with('#'))).join("\n"), @r"
    # newdoc
    # sent_id = own
    # text = Cats bark.
    # sent_id = web-10
    # text = Dogs bark.
    ");
}

#[test]
fn accepting_fills_every_column_that_the_corpus_uses() {
    let session = Session::new("a.conllu", CONLLU);
    let accepted = session.paste_and_accept("Cats bark.");
    assert_snapshot!(accepted.replace('\t', " "), @r"
    # sent_id = web-10
    # text = Cats bark.
    1 Cats cat NOUN NNS Number=Plur 2 nsubj 2:nsubj _
    2 bark bark VERB VBP Tense=Pres 0 root 0:root SpaceAfter=No
    3 . . PUNCT . _ 2 punct 2:punct _
    ");
    let fixture = session.create_fixture(&session.apply_action("Cats bark.", "Turn the text"));
    let sentence = EditableSentence::from_offset(
        fixture.context(),
        fixture.cursor_offset,
        Some(&session.model),
    );
    let edit =
        compute_operation_edit(&sentence.unwrap().with_proposal(), &Operation::AcceptSentence);
    assert_eq!(fixture.apply_edits(&edit.unwrap().edits), session.corpus + &accepted);
}

#[test]
fn a_column_with_a_value_is_predicted_only_for_a_new_word() {
    let rows = "1 Cats feline NOUN _ _ _ _ _ _\n2 bark _ VERB _ _ _ _ _ _\n3 . _ _ _ _ _ _ _ _\n";
    let accepted = Session::new("a.conllu", CONLLU).apply_action(rows, "Accept the parser");
    assert_snapshot!(accepted.replace('\t', " "), @r"
    1 Cats feline NOUN NNS Number=Plur 2 nsubj 2:nsubj _
    2 bark _ VERB VBP Tense=Pres 0 root 0:root _
    3 . . PUNCT . _ 2 punct 2:punct _
    ");
}

#[test]
fn an_accepted_tree_has_the_lemmas_traces_and_indentation_of_its_neighbours() {
    let (_, second_tree) = HISTORICAL.split_once("\n\n").unwrap();
    let expected = second_tree.replace("cats-cat", "dogs-dog").replace(",.2", ",.3");
    for line_ending in ["\n", "\r\n"] {
        let session = Session::new("a.psd", &HISTORICAL.replace('\n', line_ending));
        let accepted = session.paste_and_accept("and saw dogs that slept.");
        assert_eq!(accepted, expected.replace('\n', line_ending));
    }
}

#[test]
fn trees_on_one_line_and_penn_indentation_are_imitated() {
    for tree in [
        "( (S (NP-SBJ-1 (NNS dogs)) (VP (VBD were) (VP (VBN fed) (NP-1 (-NONE- *)))) (. .)) )\n",
        "(ROOT\n  (S\n    (NP-SBJ-1 (NNS dogs) )\n    (VP (VBD were)\n      (VP (VBN fed)\n        (NP (-NONE- *-1) )))\n    (. .)))\n\n",
    ] {
        assert_eq!(Session::new("a.mrg", tree).paste_and_accept("dogs were fed."), tree);
    }
}

#[test]
fn a_tree_with_an_empty_element_gets_no_other() {
    let tree =
        "( (_ (_ and-_) (NP-SBJ *pro*) (_ saw-_) (_ dogs-_) (_ that-_) (_ slept-_) (_ .-_)))\n";
    let accepted = Session::new("a.psd", HISTORICAL).apply_action(tree, "Accept the parser");
    assert_eq!((accepted.matches('*').count(), accepted.contains("(NP-SBJ *pro*)")), (2, true));
}

#[test]
fn text_that_is_pasted_before_a_bracket_is_converted_without_that_tree() {
    for trees in ["(S (N cats) (V sleep))\n\n(S (N dogs) (V sleep))\n", HISTORICAL] {
        let fixture = Fixture::new(&format!("//- a.psd\nDogs bark.$0{trees}"));
        let cursor = TextRange::new(fixture.cursor_offset, fixture.cursor_offset);
        let edited = fixture.apply_edits(&convert_running_text(fixture.context(), cursor, None));
        let converted = edited.strip_suffix(trees).unwrap();
        assert!(converted.contains("(_ Dogs") && converted.ends_with('\n'), "{edited}");
    }
}

#[test]
fn annotation_with_a_mistake_is_not_converted() {
    let rows = insert_tabs(&CONLLU.replace("2 nsubj", "22 nsubj$0"));
    for file in [format!("a.conllu\n{rows}"), "a.mrg\n(S (N a) (V$0 b c))\n".into()] {
        let fixture = Fixture::new(&format!("//- {file}"));
        let cursor = TextRange::new(fixture.cursor_offset, fixture.cursor_offset);
        assert_eq!(convert_running_text(fixture.context(), cursor, None), []);
    }
}

#[test]
fn a_final_comment_stays_directly_above_the_new_sentences() {
    let fixture = Fixture::new(&format!("//- a.conllu\n{}# newdoc\n", insert_tabs(CONLLU)));
    let edit = append_running_text(fixture.context(), "Hi", None).unwrap();
    assert!(fixture.apply_edits(&[edit]).contains("\n\n# newdoc\n# sent_id = web-10\n"));
}

#[test]
fn an_empty_file_takes_the_style_of_its_corpus() {
    let fixture = Fixture::new(&format!("//- a.psd\n{HISTORICAL}//- new saga.psd\n"));
    let edit = append_running_text(fixture.context(), "\u{feff}dogs slept", None).unwrap();
    assert_eq!(
        fixture.apply_edits(&[edit]),
        "( (_ (_ dogs-_) (_ slept-_))\n  (ID new_saga-1))\n\n"
    );
    assert_eq!(append_running_text(fixture.context(), " \n", None), None);
}

#[test]
fn new_sentences_are_separated_from_a_row_directly_above() {
    let rows = insert_tabs(CONLLU.trim_end());
    let fixture = Fixture::new(&format!("//- a.conllu\n{rows}"));
    let appended =
        fixture.apply_edits(&[append_running_text(fixture.context(), "Hi", None).unwrap()]);
    assert_eq!(
        appended,
        insert_tabs(&format!("{CONLLU}# sent_id = web-10\n# text = Hi\n1 Hi _ _ _ _ _ _ _ _\n\n"))
    );

    let fixture = Fixture::new(&format!("//- a.conllu\n{rows}\n$0Hi"));
    let selection = TextRange::new(0, "Hi".len()).offset_by(fixture.cursor_offset);
    assert_eq!(
        fixture.apply_edits(&convert_running_text(fixture.context(), selection, None)),
        appended
    );
}
