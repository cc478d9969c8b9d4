//! Keeps the sentence encoder of one corpus trained and cached.

use std::sync::Arc;

use treewright_base::CancellationToken;
use treewright_parser::{
    EncoderError, EncoderTrainer, EncoderUpdate, MissingVectors, Model, SentenceEncoder,
    TrainingSettings, VectorSource, update_encoder,
};
use treewright_pretrained::PretrainedError;
use treewright_syntax::Block;
use treewright_transition::ParserConfig;

use super::cache_directory::{CorpusCache, FileKind, read_cached_model};
use super::cache_writer::{CacheContent, CacheJob, WriteTiming};
use super::events::{CorpusEvent, EventSender};
use crate::word_vectors::open_vector_source;

/// The encoder of one corpus, with the work that remains on it.
pub struct CorpusEncoder {
    config: ParserConfig,
    cache: Option<CorpusCache>,
    cache_jobs: EventSender<CacheJob>,
    encoder: Option<SentenceEncoder>,
    /// The pretrained model of the corpus's settings, if they name one.
    vector_source: Option<Result<VectorSource, PretrainedError>>,
    /// The fingerprint of a pretrained model that could be opened and then failed, with its error.
    failure: Option<(u64, PretrainedError)>,
    state: EncoderState,
}

enum EncoderState {
    /// The corpus may have changed since the encoder was trained.
    Unchecked,
    /// Training from random weights is due.
    Outdated,
    Training(Box<EncoderTrainer>),
    Current,
}

impl CorpusEncoder {
    /// Starts from the encoder in `cache`, if there is one.
    pub fn load(
        config: ParserConfig,
        cache: Option<CorpusCache>,
        cache_jobs: EventSender<CacheJob>,
    ) -> Self {
        let path = cache.as_ref().and_then(|cache| cache.find_latest_path(FileKind::Encoder));
        let encoder = path.and_then(|path| read_cached_model(&path)?.encoder);
        Self {
            config,
            cache,
            cache_jobs,
            encoder,
            vector_source: None,
            failure: None,
            state: EncoderState::Unchecked,
        }
    }

    pub fn encoder(&self) -> Option<&SentenceEncoder> {
        self.encoder.as_ref()
    }

    /// Returns whether [`start_training`](Self::start_training) is due.
    pub fn is_outdated(&self) -> bool {
        matches!(self.state, EncoderState::Outdated)
    }

    /// Returns whether training from random weights has started and not ended.
    pub fn is_training(&self) -> bool {
        matches!(self.state, EncoderState::Training(_))
    }

    /// Returns whether no work remains.
    pub fn is_current(&self) -> bool {
        matches!(self.state, EncoderState::Current)
    }

    /// Makes training from random weights due. The current encoder is used until that ends.
    /// A pretrained model that has failed is tried again.
    pub fn request_retraining(&mut self) {
        self.failure = None;
        self.state = EncoderState::Outdated;
    }

    /// Records that the corpus may have changed.
    pub fn mark_corpus_changed(&mut self) {
        if self.is_current() {
            self.state = EncoderState::Unchecked;
        }
    }

    /// Switches to the current files of the pretrained model `pretrained_name`, and requests retraining
    /// if the encoder was trained with others. A new failure to open the model is sent to `events`.
    pub fn update_vector_source(
        &mut self,
        pretrained_name: Option<&str>,
        events: &EventSender<CorpusEvent>,
    ) {
        if self.get_vector_source().is_some_and(|source| {
            Some(source.name.as_str()) == pretrained_name && !source.model.is_stale()
        }) {
            return;
        }
        let source = pretrained_name.map(|name| {
            let source = open_vector_source(name, MissingVectors::UseZeros)?;
            match &self.failure {
                Some((fingerprint, error)) if *fingerprint == source.model.fingerprint() => {
                    Err(error.clone())
                }
                _ => Ok(source),
            }
        });
        let previous = std::mem::replace(&mut self.vector_source, source);
        let is_source_replaced =
            matches!(previous, Some(Ok(_))) || self.get_vector_source().is_some();
        let is_encoder_outdated = match (&self.vector_source, &mut self.encoder) {
            (Some(Err(error)), _) => {
                if previous.and_then(Result::err).as_ref() != Some(error) {
                    events.send_event(CorpusEvent::PretrainedFailed(error.clone()));
                }
                false
            }
            (Some(Ok(source)), encoder) => {
                !encoder.as_mut().is_some_and(|encoder| encoder.connect_vector_source(source))
            }
            (None, encoder) => {
                encoder.as_ref().is_some_and(|encoder| encoder.get_pretrained_name().is_some())
            }
        };
        // A running trainer has the previous source, and will replace the encoder.
        let needs_retraining =
            if self.is_training() { is_source_replaced } else { is_encoder_outdated };
        if needs_retraining {
            self.state = EncoderState::Outdated;
        }
    }

    /// Starts training from random weights on `blocks`, with the part that takes the most memory.
    pub fn start_training(
        &mut self,
        blocks: &[Arc<Block>],
        cancellation: &CancellationToken,
    ) -> Result<(), EncoderError> {
        // Unlike parsing, training recomputes the vectors that are deleted from the cache.
        let missing_vectors =
            MissingVectors::Compute { report_error: |error| tracing::warn!("{error}") };
        let source = self
            .get_vector_source()
            .map(|source| VectorSource { missing_vectors, ..source.clone() });
        let settings = TrainingSettings::default();
        match EncoderTrainer::from_blocks(self.config, blocks, source, settings, cancellation) {
            Some(mut trainer) => {
                trainer.train_baseline()?;
                self.state = EncoderState::Training(Box::new(trainer));
            }
            None => {
                self.state = EncoderState::Current;
                if self.encoder.is_some() {
                    self.replace_encoder(None, WriteTiming::Immediate);
                }
            }
        }
        Ok(())
    }

    /// Continues training, or else updates the encoder with the changed sentences of `blocks`.
    pub fn continue_training(
        &mut self,
        blocks: &[Arc<Block>],
        cancellation: &CancellationToken,
    ) -> Result<(), EncoderError> {
        if let EncoderState::Training(trainer) = &mut self.state {
            let mut encoder = trainer.train(|_| {})?;
            if let Some(source) = self.get_vector_source() {
                encoder.connect_vector_source(source);
            }
            self.state = EncoderState::Unchecked;
            self.replace_encoder(Some(encoder), WriteTiming::Immediate);
            return Ok(());
        }
        let Some(encoder) = &self.encoder else {
            self.state = EncoderState::Outdated;
            return Ok(());
        };
        if let Some(source) = self.get_vector_source()
            && encoder.report().is_improvement()
        {
            let sentences = blocks.iter().filter_map(|block| block.valid_sentence());
            source.cache_vectors(sentences.map(|item| &item.words[..]), cancellation, |_| {})?;
        }
        let update = update_encoder(encoder, self.config, blocks, cancellation)?;
        self.state = EncoderState::Current;
        match update {
            EncoderUpdate::Unchanged => {}
            EncoderUpdate::Outdated => self.state = EncoderState::Outdated,
            EncoderUpdate::Updated(encoder) => {
                self.replace_encoder(Some(*encoder), WriteTiming::Deferred)
            }
        }
        Ok(())
    }

    /// Stops using the pretrained model, which failed with `error`, until its files change.
    pub fn record_pretrained_failure(&mut self, error: PretrainedError) {
        self.failure = (self.get_vector_source().filter(|source| !source.model.is_stale()))
            .map(|source| (source.model.fingerprint(), error.clone()));
        self.vector_source = Some(Err(error));
        self.state =
            if self.is_training() { EncoderState::Outdated } else { EncoderState::Unchecked };
    }

    fn get_vector_source(&self) -> Option<&VectorSource> {
        self.vector_source.as_ref()?.as_ref().ok()
    }

    fn replace_encoder(&mut self, encoder: Option<SentenceEncoder>, timing: WriteTiming) {
        if let Some(cache) = &self.cache {
            let mut model = Model::new_untrained(self.config);
            model.encoder = encoder.clone();
            let content = CacheContent::Encoder(Box::new(model));
            self.cache_jobs.send_event(CacheJob::new(cache, content, timing));
        }
        self.encoder = encoder;
    }
}
