//! Training and incremental retraining of the network of each task.

mod deferred_task;
pub(crate) mod error;
pub(crate) mod error_states;
pub(crate) mod network_selection;
pub(crate) mod network_trainer;
pub(crate) mod progress;
pub(crate) mod settings;
pub(crate) mod sparse_trainer;
pub(crate) mod task_trainer;
pub(crate) mod trainer;
pub(crate) mod training_set;
