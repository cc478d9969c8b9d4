//! The state of a corpus that the session submits for training.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use treewright_base::CancellationToken;
use treewright_parser::{Model, Preset, Trainer, TrainingError, TrainingSettings};
use treewright_syntax::{Block, ClassColumn, ReadOptions};
use treewright_transition::{ParserConfig, RuleCounts, Task};
use treewright_workspace::CorpusId;

/// The weights that training starts from. Of two merged jobs, the greater value applies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum InitialWeights {
    Current,
    Random,
}

/// The state of a corpus to train on.
pub struct TrainingJob {
    pub corpus_id: CorpusId,
    pub config: ParserConfig,
    pub preset: Option<Preset>,
    pub read_options: ReadOptions,
    pub class_column: Option<ClassColumn>,
    pub action_counts: RuleCounts,
    pub blocks: Vec<Arc<Block>>,
    pub initial_weights: InitialWeights,
    pub is_audit_enabled: bool,
    pub is_encoder_enabled: bool,
    pub pretrained_name: Option<String>,
    /// Whether the user has edited the corpus in this session, and so is likely to save.
    pub is_edited: bool,
}

impl TrainingJob {
    /// Returns a hash of everything that determines the rules and the networks, except `config`.
    pub fn compute_version(&self) -> u64 {
        let Self { preset, read_options, class_column, action_counts, .. } = self;
        let mut hasher = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), Task::ALL.map(Task::name)).hash(&mut hasher);
        format!("{preset:?} {read_options:?} {class_column:?} {action_counts:?}").hash(&mut hasher);
        for block in &self.blocks {
            block.text.hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Creates a trainer that starts from `model`. `verified_blocks` is the corpus on which that has
    /// met the last epsilon level, if it is known.
    pub fn create_trainer(
        &self,
        model: Option<&Model>,
        verified_blocks: Option<Vec<Arc<Block>>>,
        cancellation: &CancellationToken,
    ) -> Result<Trainer, TrainingError> {
        let settings = TrainingSettings { preset: self.preset, ..TrainingSettings::default() };
        match model.zip(verified_blocks) {
            Some((model, blocks)) => Trainer::restore(model, blocks, settings, cancellation),
            None => Ok(Trainer::new(self.config, model, settings, cancellation)),
        }
    }
}
