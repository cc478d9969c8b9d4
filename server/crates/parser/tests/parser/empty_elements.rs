//! Reading, predicting and writing empty elements.

use treewright_base::CancellationToken;
use treewright_parser::{Model, ProposalOptions, Trainer, TrainingSettings};
use treewright_syntax::{Document, Format, ReadOptions, write_annotation_tree};
use treewright_transition::{ParserConfig, SystemKind, Task, Window};

fn train_on_trees(text: &str) -> Model {
    let config = ParserConfig { system: SystemKind::Phrases, window: Window::Words };
    let mut trainer =
        Trainer::new(config, None, TrainingSettings::default(), &CancellationToken::default());
    let document = Document::read(Format::Brackets, text, &ReadOptions::default());
    trainer.set_blocks(document.blocks().to_vec()).unwrap();
    trainer.train(|_, _| {}).unwrap();
    trainer.model()
}

fn propose_tree(model: &Model, text: &str) -> String {
    let sentence = model.propose_sentences(text, ProposalOptions::default()).remove(0);
    write_annotation_tree(&sentence.tree, &sentence.empty_elements, None)
}

#[test]
fn a_proposal_has_the_empty_elements_and_indices_of_each_notation() {
    for (text, tree) in [
        (
            "dogs seem fed",
            "(S (NP-SBJ-1 (N dogs)) (VP (V seem) (S (NP-SBJ-2 (-NONE- *-1)) (VP (V fed) (NP (-NONE- *-2))))))\n",
        ),
        (
            "dogs seem fed",
            "(S (NP-SBJ-1 (N dogs)) (VP (V seem) (S (NP-SBJ-1 (-NONE- *)) (VP (V fed) (NP-1 (-NONE- *))))))\n",
        ),
        (
            "rain Ann said",
            "(S (S-TPC-1 (N rain)) (NP-SBJ (N Ann)) (VP (V said) (SBAR (-NONE- 0) (S (-NONE- *T*-1)))))\n",
        ),
        (
            "dogs slept",
            "(NP (N dogs) (CP-REL (WNP-1 0) (C 0) (IP-SUB (NP-SBJ *T*-1) (V slept))))\n",
        ),
    ] {
        assert_eq!(propose_tree(&train_on_trees(tree), text), tree);
    }
}

#[test]
fn an_index_without_an_antecedent_is_not_learned() {
    let model = train_on_trees("(S (NP-SBJ (N dogs)) (VP (V fed) (NP (-NONE- *-7))))\n");
    let expected = "(S (NP-SBJ (N dogs)) (VP (V fed) (NP (-NONE- *))))\n";
    assert_eq!(propose_tree(&model, "dogs fed"), expected);
}

#[test]
fn a_corpus_without_empty_elements_trains_no_network_for_them() {
    let model = train_on_trees("(S (NP (N dogs)) (CODE note) (VP (V ran)))\n");
    for task in [Task::EmptyElement, Task::ElementPosition, Task::Antecedent] {
        assert!(!model.has_task(task));
    }
}
