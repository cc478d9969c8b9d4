//! Runs training and cross-validation behind a progress bar, for `train`, `audit` and `demo`.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::ProgressBar;
use treewright_audit::{CrossValidationReport, CrossValidator, ValidationScope};
use treewright_base::CancellationToken;
use treewright_parser::{Model, Progress, Trainer, TrainingSettings};
use treewright_transition::Task;
use treewright_workspace::Corpus;

use crate::cli::progress::create_progress_bar;

/// A model that was trained on a corpus, with the record of its training.
pub struct TrainingRun {
    pub model: Model,
    pub final_progress: Progress,
    /// Each epsilon level in the order in which it was met, with the progress at that time.
    pub epsilon_levels: Vec<(f64, Progress)>,
    /// The time for all tasks, including reading their rules.
    pub total_time: Duration,
    /// The time for the action task alone.
    pub parser_time: Duration,
}

/// Calls `job` with a progress bar from 0 to 100 that is initially labelled `message`. Returns the
/// result of `job` and its duration.
pub fn run_with_progress<T>(
    message: &'static str,
    job: impl FnOnce(&ProgressBar) -> Result<T>,
) -> Result<(T, Duration)> {
    let start_time = Instant::now();
    let result = job(&create_progress_bar(message, 100))?;
    Ok((result, start_time.elapsed()))
}

/// Trains a new model on `corpus` with `settings`.
pub fn train_corpus_model(corpus: &Corpus, settings: TrainingSettings) -> Result<TrainingRun> {
    let mut trainer = Trainer::new(corpus.config(), None, settings, &CancellationToken::default());
    let mut epsilon_levels = Vec::new();
    let (final_progress, total_time) = run_with_progress("reading rules", |progress_bar| {
        trainer.set_blocks(corpus.collect_blocks())?;
        // No model is written after an error, so the other tasks need not be trained.
        trainer.check_tasks()?;
        Ok(trainer.train(|progress, _| {
            progress_bar.set_message(progress.to_string());
            progress_bar.set_position(progress.percentage().into());
            if let Some(epsilon) = progress.epsilon {
                epsilon_levels.push((epsilon, progress));
            }
        })?)
    })?;
    epsilon_levels.dedup_by_key(|(epsilon, _)| *epsilon);
    Ok(TrainingRun {
        model: trainer.model(),
        final_progress,
        epsilon_levels,
        total_time,
        parser_time: trainer.get_elapsed_time(Task::Action),
    })
}

/// Cross-validates `corpus` within `scope`. Returns `None` if it has too few finished sentences.
pub fn cross_validate_corpus(
    corpus: &Corpus,
    scope: ValidationScope,
    settings: TrainingSettings,
) -> Result<Option<CrossValidationReport>> {
    let progress_bar = create_progress_bar("scoring held-out sentences", 100);
    let blocks = corpus.collect_blocks();
    let cancellation = CancellationToken::default();
    let Some(mut validator) =
        CrossValidator::from_blocks(corpus.config(), &blocks, scope, settings, &cancellation)
    else {
        return Ok(None);
    };
    let report_progress = |fraction: f32| progress_bar.set_position((100.0 * fraction) as u64);
    Ok(Some(validator.run(report_progress)?))
}
