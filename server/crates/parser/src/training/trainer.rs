//! Trains and retrains the networks of all tasks of a corpus.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use treewright_base::{CancellationToken, Cancelled};
use treewright_network::EPSILON_LEVELS;
use treewright_syntax::{Block, Sentence};
use treewright_transition::{Derivation, ParserConfig, Task};

use crate::model::classifier::Classifier;
use crate::model::classifier_set::ClassifierSet;
use crate::model::preset::Preset;
use crate::trained_model::Model;
use crate::training::deferred_task::{
    DeferredTask, SentenceChanges, is_deferrable, is_task_needed,
};
use crate::training::error::TrainingError;
use crate::training::network_selection::create_network_trainer;
use crate::training::progress::{FINAL_EPSILON, Progress, Stage, widen_epsilon};
use crate::training::settings::TrainingSettings;
use crate::training::task_trainer::TaskTrainer;

/// Keeps the networks of a model up to date with a corpus.
///
/// Tasks fail independently. A failed task keeps its last trained weights, the other tasks train
/// to the end, and the error is returned afterwards.
///
/// In a large corpus, only the checked tasks keep their patterns and follow every change. The others
/// are trained one at a time, and again once enough sentences have changed.
#[derive(Debug)]
pub struct Trainer {
    config: ParserConfig,
    settings: TrainingSettings,
    cancellation: CancellationToken,
    /// Indexed by task. A task that is deferred or not in `settings.tasks` has no rules here.
    task_trainers: [TaskTrainer; Task::ALL.len()],
    deferred_tasks: BTreeMap<Task, DeferredTask>,
    blocks: Vec<Arc<Block>>,
    max_unary_chain: u32,
}

impl Trainer {
    /// Creates a trainer with no sentences. It starts from the weights of `initial_model` if that
    /// has the same `config`.
    pub fn new(
        config: ParserConfig,
        initial_model: Option<&Model>,
        settings: TrainingSettings,
        cancellation: &CancellationToken,
    ) -> Self {
        let initial_model = initial_model.filter(|model| model.config() == config);
        let task_trainers = Task::ALL.map(|task| {
            let initial = initial_model.and_then(|model| model.classifiers.get(task));
            create_task_trainer(config, task, initial, settings, cancellation)
        });
        Self {
            config,
            settings,
            cancellation: cancellation.clone(),
            task_trainers,
            deferred_tasks: BTreeMap::new(),
            blocks: Vec::new(),
            max_unary_chain: 0,
        }
    }

    /// Recreates the trainer that trained `model` on `blocks`.
    pub fn restore(
        model: &Model,
        blocks: Vec<Arc<Block>>,
        settings: TrainingSettings,
        cancellation: &CancellationToken,
    ) -> Result<Self, TrainingError> {
        let mut trainer = Self::new(model.config(), Some(model), settings, cancellation);
        trainer.set_blocks(blocks)?;
        trainer.deferred_tasks.values_mut().for_each(|deferred| deferred.is_due = false);
        Ok(trainer)
    }

    /// Replaces the corpus with `blocks`, and restarts every task that had failed. Returns whether
    /// a rule changed or a task was restarted. Blocks that were in the previous corpus, by pointer
    /// identity, are not processed again.
    ///
    /// If a task cannot represent the new rules, the error is returned here only if no other task
    /// has rules to train. Otherwise [`train`](Self::train) returns it after training the others.
    pub fn set_blocks(&mut self, blocks: Vec<Arc<Block>>) -> Result<bool, TrainingError> {
        let old_blocks = std::mem::take(&mut self.blocks);
        let added = collect_sentences_except(&blocks, &old_blocks);
        let removed = collect_sentences_except(&old_blocks, &blocks);
        let max_added_chain = added
            .par_iter()
            .map(|sentence| Derivation::from_sentence(self.config, sentence).max_unary_chain())
            .max();
        self.max_unary_chain = self.max_unary_chain.max(max_added_chain.unwrap_or(0));
        let sentence_count = count_sentences(&blocks);
        if old_blocks.is_empty() {
            for &task in self.settings.tasks {
                if is_deferrable(task, sentence_count) && !self.deferred_tasks.contains_key(&task) {
                    let classifier = self.task_trainers[task as usize].snapshot_last_trained();
                    self.defer_task(task, DeferredTask { classifier, is_due: true });
                }
            }
        }
        let sentence_changes = SentenceChanges { added: &added, removed: &removed, sentence_count };
        let mut has_deferred_changes = false;
        for (&task, deferred) in &mut self.deferred_tasks {
            has_deferred_changes |= deferred.record_changes(self.config, task, sentence_changes);
        }
        let update_task = |(task_trainer, task): (&mut TaskTrainer, Task)| {
            if !self.settings.tasks.contains(&task) || self.deferred_tasks.contains_key(&task) {
                return false;
            }
            if task_trainer.error().is_none() {
                if task_trainer.has_rules() {
                    return task_trainer.update_rules(&added, &removed);
                }
                // The rules of earlier sentences were skipped if the corpus did not use the task.
                return added.iter().any(|sentence| is_task_needed(self.config, task, sentence))
                    && task_trainer.update_rules(&collect_sentences_except(&blocks, &[]), &[]);
            }
            // A failed task's training set may be inconsistent, so it is rebuilt.
            let initial = task_trainer.snapshot_classifier();
            *task_trainer = create_task_trainer(
                self.config,
                task,
                initial.as_ref(),
                self.settings,
                &self.cancellation,
            );
            task_trainer.update_rules(&collect_sentences_except(&blocks, &[]), &[]);
            true
        };
        let changes: Vec<bool> =
            self.task_trainers.par_iter_mut().zip(Task::ALL).map(update_task).collect();
        self.blocks = blocks;
        let is_trainable = |trainer: &TaskTrainer| trainer.error().is_none() && trainer.has_rules();
        if !self.task_trainers.iter().any(is_trainable) {
            self.check_tasks()?;
        }
        Ok(has_deferred_changes || changes.contains(&true))
    }

    /// Trains every task until it meets the last epsilon level or fails, and returns the final
    /// progress or the first failed task's error.
    ///
    /// `report_progress` is called frequently, with a function that snapshots the model. Retaining
    /// a snapshot costs a copy of the weights. [`Stage::Ready`] and [`Stage::Done`] are not
    /// reported once a task has failed.
    pub fn train(
        &mut self,
        mut report_progress: impl FnMut(Progress, &dyn Fn() -> Model),
    ) -> Result<Progress, TrainingError> {
        self.pretrain_tasks(&mut report_progress)?;
        for (epsilon, stage) in
            [(EPSILON_LEVELS[0], Stage::Correcting), (FINAL_EPSILON, Stage::Ready)]
        {
            for task in Task::ALL {
                while self.task_trainers[task as usize].needs_round(epsilon) {
                    // A lower level is reported only between rounds that leave every rule correct.
                    if stage == Stage::Correcting || self.is_at_ceiling() {
                        report_progress(self.measure_progress(stage), &|| self.model());
                    }
                    self.task_trainers[task as usize].run_round()?;
                }
            }
        }
        self.check_tasks()?;
        let progress = self.measure_progress(Stage::Done);
        report_progress(progress, &|| self.model());
        Ok(progress)
    }

    /// Runs only the first phase of [`train`](Self::train), which learns what generalizes to new
    /// sentences and verifies no rule.
    pub fn pretrain(
        &mut self,
        mut report_progress: impl FnMut(Progress, &dyn Fn() -> Model),
    ) -> Result<(), TrainingError> {
        self.pretrain_tasks(&mut report_progress)?;
        self.check_tasks()
    }

    /// Returns the error of the first failed task. A caller that needs every task can call this
    /// after [`set_blocks`](Self::set_blocks) to fail before training.
    pub fn check_tasks(&self) -> Result<(), TrainingError> {
        self.task_trainers.iter().find_map(TaskTrainer::error).map_or(Ok(()), Err)
    }

    /// Returns an uncalibrated model with the last trained weights of each task.
    pub fn model(&self) -> Model {
        Model::from_classifiers(self.snapshot_classifiers())
    }

    /// Returns the transition system and window.
    pub fn config(&self) -> ParserConfig {
        self.config
    }

    /// Returns the preset of the action task; `None` for the default network.
    pub fn preset(&self) -> Option<Preset> {
        self.settings.preset
    }

    /// Returns the corpus of the last call to [`set_blocks`](Self::set_blocks).
    pub fn blocks(&self) -> &[Arc<Block>] {
        &self.blocks
    }

    /// Returns the total time spent on extracting the rules of `task` and training on them.
    pub fn get_elapsed_time(&self, task: Task) -> Duration {
        self.task_trainers[task as usize].elapsed_time()
    }

    fn pretrain_tasks(
        &mut self,
        report_progress: &mut impl FnMut(Progress, &dyn Fn() -> Model),
    ) -> Result<(), Cancelled> {
        let mut other_classifiers = self.snapshot_classifiers();
        let sentence_count = count_sentences(&self.blocks);
        for task in Task::ALL {
            if self.deferred_tasks.get(&task).is_some_and(|deferred| !deferred.is_due) {
                continue;
            }
            self.cancellation.check()?;
            self.resume_deferred_task(task);
            let initial_progress = self.measure_progress(Stage::Pretraining(task, 0.0));
            // A reference to this task's weights would force the optimizer to copy them.
            other_classifiers.by_task[task as usize] = None;
            let task_trainer = &mut self.task_trainers[task as usize];
            task_trainer.pretrain(&self.blocks, &mut |fraction, snapshot_classifier| {
                let stage = Stage::Pretraining(task, fraction);
                report_progress(Progress { stage, ..initial_progress }, &|| {
                    let mut classifiers = other_classifiers.clone();
                    classifiers.by_task[task as usize] = Some(snapshot_classifier());
                    Model::from_classifiers(classifiers)
                });
            })?;
            let is_deferred = is_deferrable(task, sentence_count);
            while is_deferred && task_trainer.needs_round(FINAL_EPSILON) {
                task_trainer.run_round()?;
            }
            let classifier = task_trainer.snapshot_classifier();
            other_classifiers.by_task[task as usize] = classifier.clone();
            if is_deferred && task_trainer.error().is_none() && self.settings.tasks.contains(&task)
            {
                self.defer_task(task, DeferredTask { classifier, is_due: false });
            }
        }
        Ok(())
    }

    /// Frees the training set of `task`, and stores `deferred` in `deferred_tasks`.
    fn defer_task(&mut self, task: Task, deferred: DeferredTask) {
        self.task_trainers[task as usize] =
            create_task_trainer(self.config, task, None, self.settings, &self.cancellation);
        self.deferred_tasks.insert(task, deferred);
    }

    /// Builds the training set of `task`, if it is deferred.
    fn resume_deferred_task(&mut self, task: Task) {
        let Some(DeferredTask { classifier, .. }) = self.deferred_tasks.remove(&task) else {
            return;
        };
        let Self { config, settings, .. } = *self;
        let task_trainer = &mut self.task_trainers[task as usize];
        *task_trainer =
            create_task_trainer(config, task, classifier.as_ref(), settings, &self.cancellation);
        let sentences = collect_sentences_except(&self.blocks, &[]);
        if sentences.iter().any(|sentence| is_task_needed(config, task, sentence)) {
            task_trainer.update_rules(&sentences, &[]);
        }
    }

    fn snapshot_classifiers(&self) -> ClassifierSet {
        ClassifierSet {
            config: self.config,
            by_task: Task::ALL.map(|task| match self.deferred_tasks.get(&task) {
                Some(deferred) => deferred.classifier.clone(),
                None => self.task_trainers[task as usize].snapshot_classifier(),
            }),
            max_unary_chain: self.max_unary_chain,
        }
    }

    fn is_at_ceiling(&self) -> bool {
        self.task_trainers.iter().all(TaskTrainer::is_at_ceiling)
    }

    /// Returns a report for `stage` with the current counts of the action task.
    fn measure_progress(&self, stage: Stage) -> Progress {
        let parser = &self.task_trainers[Task::Action as usize];
        Progress {
            stage,
            counts: parser.count_rules(),
            correct_count: parser.count_correct_occurrences(),
            epsilon: parser.epsilon().map(widen_epsilon),
            epoch_count: parser.epoch_count(),
        }
    }
}

/// Creates a trainer with no rules for `task` that starts from the weights of `initial`.
fn create_task_trainer(
    config: ParserConfig,
    task: Task,
    initial: Option<&Classifier>,
    settings: TrainingSettings,
    cancellation: &CancellationToken,
) -> TaskTrainer {
    TaskTrainer::new(create_network_trainer(config, task, initial, settings, cancellation), initial)
}

fn count_sentences(blocks: &[Arc<Block>]) -> usize {
    blocks.iter().filter(|block| block.valid_sentence().is_some()).count()
}

/// Returns the valid sentences of those `blocks` that are not in `excluded_blocks`, by pointer
/// identity.
fn collect_sentences_except<'a>(
    blocks: &'a [Arc<Block>],
    excluded_blocks: &[Arc<Block>],
) -> Vec<&'a Sentence> {
    let excluded: FxHashSet<*const Block> = excluded_blocks.iter().map(Arc::as_ptr).collect();
    blocks
        .iter()
        .filter(|block| !excluded.contains(&Arc::as_ptr(block)))
        .filter_map(|block| block.valid_sentence())
        .collect()
}

#[cfg(test)]
mod tests {
    use treewright_network::{EpsilonSchedule, RoundStatus};
    use treewright_syntax::{Document, Format, ReadOptions};
    use treewright_transition::{SystemKind, Window};

    use super::*;
    use crate::model::network::Network;
    use crate::training::network_trainer::{NetworkTrainer, PretrainingCallback};
    use crate::training::training_set::TrainingSet;

    /// Delegates to another trainer, but stalls in every round.
    #[derive(Debug)]
    struct StallingTrainer(Box<dyn NetworkTrainer>);

    impl NetworkTrainer for StallingTrainer {
        fn training_set(&self) -> &TrainingSet {
            self.0.training_set()
        }

        fn network(&self) -> Arc<dyn Network> {
            self.0.network()
        }

        fn pattern_errors(&self) -> Option<&[f32]> {
            self.0.pattern_errors()
        }

        fn update_rules(
            &mut self,
            added: &[&Sentence],
            removed: &[&Sentence],
        ) -> Result<(), TrainingError> {
            self.0.update_rules(added, removed)
        }

        fn pretrain(
            &mut self,
            blocks: &[Arc<Block>],
            report_progress: PretrainingCallback<'_>,
        ) -> Result<Option<usize>, Cancelled> {
            self.0.pretrain(blocks, report_progress)
        }

        fn run_round(&mut self, _: &mut EpsilonSchedule) -> Result<RoundStatus, Cancelled> {
            Ok(RoundStatus::Stalled)
        }

        fn recover_from_stall(&mut self, epoch_count: usize) -> Result<(), TrainingError> {
            self.0.recover_from_stall(epoch_count)
        }
    }

    #[test]
    fn later_tasks_reach_the_final_epsilon_after_a_task_stalls() {
        let config = ParserConfig { system: SystemKind::Phrases, window: Window::SIMMONS_YU };
        let settings = TrainingSettings::default();
        let cancellation = CancellationToken::default();
        let mut trainer = Trainer::new(config, None, settings, &cancellation);
        let inner = create_network_trainer(config, Task::Action, None, settings, &cancellation);
        trainer.task_trainers[Task::Action as usize] =
            TaskTrainer::new(Box::new(StallingTrainer(inner)), None);
        let text = "the art shift\nlight n%lamp shift reduce np\n";
        let document = Document::read(Format::Wca, text, &ReadOptions::default());
        trainer.set_blocks(document.blocks().to_vec()).unwrap();

        assert_eq!(trainer.train(|_, _| {}), Err(TrainingError::Stalled(Task::Action)));
        for task in [Task::Class, Task::Sense] {
            let task_trainer = &trainer.task_trainers[task as usize];
            assert!(task_trainer.has_rules());
            assert_eq!(task_trainer.epsilon(), Some(FINAL_EPSILON));
        }
    }
}
