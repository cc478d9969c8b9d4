//! A snapshot of a model in training predicts only with trained weights.

use treewright_base::Symbol;
use treewright_parser::{Model, Preset, Stage, Trainer};
use treewright_syntax::{Format, Tree};
use treewright_transition::Task;

use crate::fixture::{
    Corpus, create_settings, create_words, list_tasks, parse_text, train_to_completion,
};

const TAGGED_TREE: Corpus<'_> = Corpus {
    format: Format::Brackets,
    text: "(S (NP-SBJ (D the) (N dog)) (VP (V ran) (ADVP-MNR (R fast))))\n",
    ..SENSES
};
const SENSES: Corpus<'_> = Corpus::from_actions("the art shift\nlight n%lamp shift reduce np\n");

/// Trains to completion, and returns the snapshot from the end of the pretraining of `task`.
fn snapshot_after_pretraining(trainer: &mut Trainer, task: Task) -> Model {
    let mut snapshot = None;
    let result = trainer.train(|progress, snapshot_model| {
        if progress.stage == Stage::Pretraining(task, 1.0) {
            snapshot = Some(snapshot_model());
        }
    });
    result.unwrap();
    snapshot.unwrap()
}

fn predict_function_tags(model: &Model) -> Vec<&'static str> {
    let Tree::Phrases(phrases) = parse_text(model, "the/D dog/N ran/V fast/R").tree else {
        panic!("expected phrase structure")
    };
    phrases.iter().map(|phrase| phrase.tags.as_str()).collect()
}

#[test]
fn function_tags_are_not_predicted_before_their_training() {
    let mut trainer = TAGGED_TREE.create_trainer(None, create_settings(None));
    assert_eq!(list_tasks(&trainer.model()), []);
    let snapshot = snapshot_after_pretraining(&mut trainer, Task::Action);
    assert_eq!(list_tasks(&snapshot), [Task::Action]);
    assert_eq!(predict_function_tags(&snapshot), [""; 4]);
    assert_eq!(predict_function_tags(&trainer.model()), ["", "-SBJ", "", "-MNR"]);
}

#[test]
fn classes_and_senses_are_not_predicted_before_their_training() {
    let mut trainer = SENSES.create_trainer(None, create_settings(None));
    let snapshot = snapshot_after_pretraining(&mut trainer, Task::Action);
    let words = create_words("the light/n");
    assert_eq!(snapshot.tag_words(&words).0, words);
    let (tagged, _) = trainer.model().tag_words(&words);
    assert_eq!([tagged[0].class, tagged[1].sense], ["art", "lamp"].map(Symbol::new).map(Some));
}

#[test]
fn initial_model_supplies_only_the_tasks_that_it_was_trained_on() {
    let initial_model = Corpus::from_actions(&SENSES.text.replace("%lamp", "")).train_model(None);
    let trainer = SENSES.create_trainer(Some(&initial_model), create_settings(None));
    assert_eq!(list_tasks(&trainer.model()), [Task::Action, Task::Class]);
}

#[test]
fn task_keeps_its_previous_weights_until_it_is_retrained() {
    let mut trainer = TAGGED_TREE.create_trainer(None, create_settings(None));
    train_to_completion(&mut trainer);
    let expected_layer_sizes = trainer.model().get_layer_sizes(Task::Tags);
    let edited_text = TAGGED_TREE.text.replace("-MNR", "-TMP");
    trainer.set_blocks(Corpus { text: &edited_text, ..TAGGED_TREE }.read_blocks()).unwrap();
    assert_eq!(trainer.model().get_layer_sizes(Task::Tags), expected_layer_sizes);
    assert_eq!(predict_function_tags(&trainer.model()), ["", "-SBJ", "", "-MNR"]);
    train_to_completion(&mut trainer);
    assert_eq!(predict_function_tags(&trainer.model()), ["", "-SBJ", "", "-TMP"]);
}

#[test]
fn preset_parser_is_absent_until_it_meets_the_first_level() {
    let mut trainer = SENSES.create_trainer(None, create_settings(Some(Preset::SimmonsYu)));
    assert_eq!(list_tasks(&snapshot_after_pretraining(&mut trainer, Task::Class)), [Task::Class]);
    assert!(trainer.model().has_task(Task::Action));
}
