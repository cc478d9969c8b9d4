//! A task that fails does not stop the other tasks.

use treewright_base::CancellationToken;
use treewright_network::MAX_OUTPUTS;
use treewright_parser::{Preset, Stage, Trainer, TrainingError, TrainingSettings};
use treewright_transition::Task;

use crate::fixture::{
    ACTIONS, Corpus, create_settings, format_phrases, list_tasks, parse_text, train_to_completion,
};

/// Has a `unary` action, which the 1990 network cannot represent.
const UNARY: Corpus<'_> = Corpus::from_actions("birds n shift unary np\nsang v shift reduce snt\n");

#[test]
fn parser_reaches_the_last_level_when_there_are_too_many_senses() {
    let text: String = (0..=MAX_OUTPUTS)
        .map(|index| format!("the art shift\nlight n%s{index} shift reduce np\n\n"))
        .collect();
    let mut trainer = Corpus::from_actions(&text).create_trainer(None, create_settings(None));
    let mut stages = Vec::new();
    let result = trainer.train(|progress, _| stages.push(progress.stage));
    assert_eq!(result, Err(TrainingError::TooManyTargets(Task::Sense)));
    assert!(!stages.contains(&Stage::Ready) && !stages.contains(&Stage::Done));
    let model = trainer.model();
    assert_eq!(list_tasks(&model), [Task::Action, Task::Class]);
    let parse = parse_text(&model, "the light");
    assert_eq!(format_phrases(&parse.tree), ["np 0..2"]);
    assert!(parse.confidence.steps.iter().all(|&step| step > 0.95), "{:?}", parse.confidence);
}

#[test]
fn failed_task_keeps_its_weights_and_restarts_when_the_corpus_is_fixed() {
    let mut trainer = ACTIONS.create_trainer(None, create_settings(Some(Preset::SimmonsYu)));
    train_to_completion(&mut trainer);
    let valid_blocks = trainer.blocks().to_vec();
    trainer.set_blocks([valid_blocks.clone(), UNARY.read_blocks()].concat()).unwrap();
    let result = trainer.train(|_, _| {});
    assert!(matches!(result, Err(TrainingError::PresetMismatch(_))), "{result:?}");
    let parse = parse_text(&trainer.model(), "birds sang");
    assert_eq!(format_phrases(&parse.tree), ["snt 0..2"]);

    assert_eq!(trainer.set_blocks(valid_blocks), Ok(true));
    assert_eq!(train_to_completion(&mut trainer).correct_count, 16);
}

#[test]
fn error_is_returned_before_training_if_no_other_task_has_rules() {
    let preset_settings = create_settings(Some(Preset::SimmonsYu));
    let settings = TrainingSettings { tasks: &[Task::Action], ..preset_settings };
    let mut trainer = Trainer::new(UNARY.config, None, settings, &CancellationToken::default());
    let result = trainer.set_blocks(UNARY.read_blocks());
    assert!(matches!(result, Err(TrainingError::PresetMismatch(_))), "{result:?}");
}
