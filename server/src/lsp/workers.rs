//! Background threads. They receive jobs and send events, and have no access to the session.

mod audit;
mod cache_directory;
mod cache_writer;
mod encoder;
pub mod events;
pub mod latest_job;
mod model_publisher;
mod priority;
pub mod request_pool;
pub mod scheduler;
pub mod template_grammar;
mod training;
pub mod training_job;
pub mod watcher;
