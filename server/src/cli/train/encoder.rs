//! Trains the sentence encoder for `treewright train`.

use anyhow::{Error, Result};
use serde::Serialize;
use treewright_base::CancellationToken;
use treewright_ide::format_encoder_report;
use treewright_parser::{
    EncoderError, EncoderProgress, EncoderTrainer, MIN_ENCODER_SENTENCES, MissingVectors,
    SentenceEncoder, TrainingSettings, VectorSource,
};
use treewright_workspace::Corpus;

use crate::cli::output::print_note;
use crate::cli::training::run_with_progress;
use crate::word_vectors::{open_vector_source, resolve_pretrained_name};

/// A trained encoder, with the time that it took.
pub struct EncoderRun {
    encoder: SentenceEncoder,
    seconds: f64,
}

/// The schema of the encoder's part of the JSON output. Keys are in alphabetical order.
#[derive(Serialize)]
pub struct JsonEncoderSummary {
    #[serde(rename = "pretrained")]
    pretrained_name: Option<String>,
    #[serde(rename = "score_with")]
    score_with_encoder: f64,
    #[serde(rename = "score_without")]
    score_without_encoder: f64,
    #[serde(rename = "seconds")]
    seconds: f64,
    #[serde(rename = "sentences")]
    sentence_count: usize,
    #[serde(rename = "used")]
    is_used: bool,
}

/// Trains an encoder on `corpus`; `None` if it has too few sentences. If its pretrained model fails,
/// a note says so and the encoder is trained without it.
pub fn train_encoder(corpus: &Corpus, settings: TrainingSettings) -> Result<Option<EncoderRun>> {
    if let Some(name) = resolve_pretrained_name(corpus) {
        // A failure is returned when training caches the vectors of every sentence.
        let missing_vectors = MissingVectors::Compute { report_error: |_| {} };
        let result = (open_vector_source(&name, missing_vectors))
            .map_err(|error| EncoderError::from(error).into())
            .and_then(|source| run_encoder_trainer(corpus, Some(source), settings));
        match result.as_ref().map_err(Error::downcast_ref) {
            Err(Some(EncoderError::Pretrained(error))) => {
                print_note(&format!("Training without word vectors: {error}."));
            }
            _ => return result,
        }
    }
    run_encoder_trainer(corpus, None, settings)
}

fn run_encoder_trainer(
    corpus: &Corpus,
    source: Option<VectorSource>,
    settings: TrainingSettings,
) -> Result<Option<EncoderRun>> {
    let has_source = source.is_some();
    let (blocks, cancellation) = (corpus.collect_blocks(), CancellationToken::default());
    let Some(mut trainer) =
        EncoderTrainer::from_blocks(corpus.config(), &blocks, source, settings, &cancellation)
    else {
        if has_source {
            print_note(&format!(
                "Training without word vectors: they need {MIN_ENCODER_SENTENCES} different \
                 finished sentences."
            ));
        }
        return Ok(None);
    };
    const TRAINING_MESSAGE: &str = "training the sentence encoder";
    let (encoder, duration) = run_with_progress(TRAINING_MESSAGE, |progress_bar| {
        Ok(trainer.train(|progress| {
            let (message, fraction) = match progress {
                EncoderProgress::ComputingVectors(fraction) => ("computing word vectors", fraction),
                EncoderProgress::Training(fraction) => (TRAINING_MESSAGE, fraction),
            };
            progress_bar.set_message(message);
            progress_bar.set_position((100.0 * fraction) as u64);
        })?)
    })?;
    Ok(Some(EncoderRun { encoder, seconds: duration.as_secs_f64() }))
}

impl EncoderRun {
    /// Returns the encoder, if it improved the held-out score.
    pub fn get_encoder_if_improved(&self) -> Option<SentenceEncoder> {
        self.encoder.report().is_improvement().then(|| self.encoder.clone())
    }

    /// Returns the line of the text summary for `corpus`.
    pub fn format_summary(&self, corpus: &Corpus) -> String {
        let effect = format_encoder_report(self.encoder.report(), corpus.config().system);
        format!("{effect}. Training it took {:.2} s, which `--no-encoder` saves.", self.seconds)
    }

    pub fn to_json(&self) -> JsonEncoderSummary {
        let report = self.encoder.report();
        JsonEncoderSummary {
            pretrained_name: self.encoder.get_pretrained_name().map(String::from),
            score_with_encoder: report.score_with_encoder,
            score_without_encoder: report.score_without_encoder,
            seconds: self.seconds,
            sentence_count: report.sentence_count,
            is_used: report.is_improvement(),
        }
    }
}
