//! Training: the ceiling, determinism, retraining, progress and cancellation.

use treewright_base::{CancellationToken, Cancelled, Symbol};
use treewright_parser::{Model, Preset, Stage, Trainer, TrainingError, TrainingSettings};
use treewright_transition::{RuleCounts, Task};

use crate::fixture::{
    ACTIONS, CONTRADICTORY, Corpus, DEPENDENCIES, PHRASES, create_settings, create_words,
    format_phrases, list_tasks, parse_text, serialize_model, train_to_completion,
};

const PRESETS: [Option<Preset>; 2] = [None, Some(Preset::SimmonsYu)];

#[test]
fn consistent_corpus_trains_to_full_accuracy() {
    for preset in PRESETS {
        let progress =
            train_to_completion(&mut ACTIONS.create_trainer(None, create_settings(preset)));
        assert_eq!(progress.counts, RuleCounts { rules: 16, reachable: 16, contradictions: 0 });
        assert_eq!(
            (progress.stage, progress.correct_count, progress.epsilon),
            (Stage::Done, 16, Some(0.05))
        );
    }
}

#[test]
fn contradictory_corpus_trains_to_its_ceiling() {
    for preset in PRESETS {
        let mut trainer = CONTRADICTORY.create_trainer(None, create_settings(preset));
        let progress = train_to_completion(&mut trainer);
        assert_eq!(progress.counts, RuleCounts { rules: 12, reachable: 11, contradictions: 1 });
        assert_eq!(progress.correct_count, 11);
    }
}

#[test]
fn model_bytes_depend_only_on_the_corpus_and_settings() {
    for (corpus, preset) in [(PHRASES, None), (ACTIONS, Some(Preset::SimmonsYu))] {
        let train_with_seed = |seed: u64| {
            let settings = TrainingSettings { seed, thread_count: 2, ..create_settings(preset) };
            let mut trainer = corpus.create_trainer(None, settings);
            train_to_completion(&mut trainer);
            serialize_model(&trainer.model())
        };
        let expected = train_with_seed(3);
        assert!(train_with_seed(3) == expected);
        assert!(train_with_seed(4) != expected);
    }
}

#[test]
fn only_the_selected_tasks_are_trained() {
    let settings = TrainingSettings { tasks: &[Task::Class], ..create_settings(None) };
    let mut trainer = ACTIONS.create_trainer(None, settings);
    train_to_completion(&mut trainer);
    assert_eq!(list_tasks(&trainer.model()), [Task::Class]);
}

#[test]
fn retraining_learns_an_edited_label_and_drops_a_removed_sentence() {
    for preset in PRESETS {
        let mut trainer = ACTIONS.create_trainer(None, create_settings(preset));
        train_to_completion(&mut trainer);
        let edited = Corpus::from_actions("dogs n shift\nran v shift reduce clause\n");
        let mut blocks = trainer.blocks()[..1].to_vec();
        blocks.extend(edited.read_blocks());
        assert_eq!(trainer.set_blocks(blocks), Ok(true));
        let progress = train_to_completion(&mut trainer);
        assert_eq!((progress.counts.rules, progress.correct_count), (10, 10));
        let model = trainer.model();
        assert_eq!(format_phrases(&parse_text(&model, "dogs/n ran/v").tree), ["clause 0..2"]);
        assert!(!model.is_trained_on(&create_words("morning/adj light/n came/v")));
    }
}

#[test]
fn edit_that_changes_no_rule_leaves_the_model_unchanged() {
    let mut trainer = ACTIONS.create_trainer(None, create_settings(None));
    train_to_completion(&mut trainer);
    let expected = serialize_model(&trainer.model());
    let reformatted = ACTIONS.text.replace(" shift", "   shift");
    assert_eq!(trainer.set_blocks(Corpus::from_actions(&reformatted).read_blocks()), Ok(false));
    train_to_completion(&mut trainer);
    assert!(serialize_model(&trainer.model()) == expected);
}

#[test]
fn initial_model_of_the_other_network_type_is_not_reused() {
    for (initial_preset, preset) in [(PRESETS[0], PRESETS[1]), (PRESETS[1], PRESETS[0])] {
        let initial_model = ACTIONS.train_model(initial_preset);
        let mut trainer = ACTIONS.create_trainer(Some(&initial_model), create_settings(preset));
        train_to_completion(&mut trainer);
        assert!(serialize_model(&trainer.model()) == serialize_model(&ACTIONS.train_model(preset)));
    }
}

#[test]
fn reported_percentage_increases_monotonically_to_one_hundred() {
    let mut reports = Vec::new();
    let mut trainer = ACTIONS.create_trainer(None, create_settings(None));
    trainer.train(|progress, _| reports.push(progress)).unwrap();
    let percentages: Vec<u32> = reports.iter().map(|progress| progress.percentage()).collect();
    assert!(percentages.is_sorted(), "{percentages:?}");
    let find_start = |task| {
        let is_task = |stage| matches!(stage, Stage::Pretraining(other, _) if other == task);
        percentages[reports.iter().position(|progress| is_task(progress.stage)).unwrap()]
    };
    let starts = [Task::Action, Task::Class, Task::Sense].map(find_start);
    assert!(starts[0] == 0 && starts.is_sorted_by(|left, right| left < right), "{starts:?}");
    assert_eq!(percentages.last(), Some(&100));
}

#[test]
fn cancelled_training_resumes_and_reaches_the_ceiling() {
    for preset in PRESETS {
        let cancellation = CancellationToken::default();
        let mut trainer =
            Trainer::new(ACTIONS.config, None, create_settings(preset), &cancellation);
        trainer.set_blocks(ACTIONS.read_blocks()).unwrap();
        let result = trainer.train(|_, _| cancellation.set_cancelled(true));
        assert_eq!(result, Err(TrainingError::Cancelled(Cancelled)));
        assert_eq!(trainer.check_tasks(), Ok(()));
        cancellation.set_cancelled(false);
        let progress = train_to_completion(&mut trainer);
        assert_eq!((progress.correct_count, progress.epsilon), (16, Some(0.05)));
    }
}

fn format_sentence(form: &str, features: &str) -> String {
    format!("1\t{form}\t_\tNOUN\t_\t{features}\t0\troot\t_\t_\n\n")
}

fn predict_features(model: &Model, form: &str) -> Option<Symbol> {
    model.complete_morphology(&create_words(&format!("{form}/NOUN")), &[])[0].features
}

#[test]
fn an_unchecked_task_is_retrained_once_the_changes_of_all_sessions_reach_one_percent() {
    let settings =
        TrainingSettings { tasks: &[Task::Action, Task::Features], ..TrainingSettings::default() };
    let cancellation = CancellationToken::default();
    let read_blocks = |text: &str| Corpus { text, ..DEPENDENCIES }.read_blocks();
    let mut blocks = read_blocks(&format_sentence("dog", "Number=Sing").repeat(5000));
    let mut trainer = Trainer::new(DEPENDENCIES.config, None, settings, &cancellation);
    trainer.set_blocks(blocks.clone()).unwrap();
    trainer.train(|_, _| {}).unwrap();

    for (indices, expected) in [(0..30, "Number=Sing"), (30..60, "Number=Plur")] {
        let model = Model::from_bytes(&serialize_model(&trainer.model())).unwrap();
        trainer = Trainer::restore(&model, blocks.clone(), settings, &cancellation).unwrap();
        let sentences = indices.map(|index| format_sentence(&format!("n{index}s"), "Number=Plur"));
        blocks.extend(read_blocks(&sentences.collect::<String>()));
        assert_eq!(trainer.set_blocks(blocks.clone()), Ok(true));
        trainer.train(|_, _| {}).unwrap();
        let model = trainer.model();
        assert!(model.is_trained_on(&create_words("n1s/NOUN")));
        assert_eq!(predict_features(&model, "n1s"), Some(expected.into()));
        assert_eq!(predict_features(&model, "dog"), Some("Number=Sing".into()));
    }
}
