//! The sentence encoders of an exhaustive audit. Each takes longer to train than a fold's other
//! networks, so one serves half of the folds, and is trained on the other half.

use treewright_base::{CancellationToken, Cancelled};
use treewright_parser::AnnotationScorer;
use treewright_transition::ParserConfig;

use crate::sentence_set::{Fold, HashedSentence};

const ENCODER_COUNT: usize = 2;

/// An encoder for each half of the folds.
#[derive(Debug)]
pub(crate) struct HeldOutEncoders(Vec<AnnotationScorer>);

impl HeldOutEncoders {
    /// Trains the encoders on `sentences`, and passes each completed fraction to `report_progress`.
    /// Returns `None` for phrase trees, whose ranking they do not improve. Also returns `None` if either
    /// half is too small, since all errors are ranked by the same evidence.
    pub fn train(
        config: ParserConfig,
        sentences: &[HashedSentence],
        seed: u64,
        cancellation: &CancellationToken,
        mut report_progress: impl FnMut(f32),
    ) -> Result<Option<Self>, Cancelled> {
        let train_encoder = |index| {
            let blocks = (sentences.iter())
                .filter(|sentence| get_encoder_index(sentence.fold()) != index)
                .map(|sentence| &sentence.block);
            let report_fraction =
                |fraction| report_progress((index as f32 + fraction) / ENCODER_COUNT as f32);
            AnnotationScorer::train_on_blocks(config, blocks, seed, cancellation, report_fraction)
        };
        let encoders: Result<Option<_>, _> = (0..ENCODER_COUNT).map(train_encoder).collect();
        Ok(encoders?.map(Self))
    }

    /// Returns the encoder that was not trained on `fold`.
    pub fn get_encoder(&self, fold: Fold) -> &AnnotationScorer {
        &self.0[get_encoder_index(fold)]
    }
}

fn get_encoder_index(fold: Fold) -> usize {
    usize::from(fold.0) % ENCODER_COUNT
}

#[cfg(test)]
mod tests {
    use treewright_syntax::{Document, Format, ReadOptions};
    use treewright_transition::{SystemKind, Window};

    use super::*;

    #[test]
    fn encoder_of_a_fold_prefers_the_annotation_of_the_other_half() {
        let config = ParserConfig { system: SystemKind::Dependencies, window: Window::Words };
        let format_rows = |heads: &[usize]| -> String {
            let rows = heads.iter().zip(1..).map(|(&head, id)| {
                let relation = if head == 0 { "root" } else { "dep" };
                format!("{id}\tw{id}\t_\tX\t_\t_\t{head}\t{relation}\t_\t_\n")
            });
            rows.collect::<String>() + "\n"
        };
        let text = [&[2, 3, 0][..], &[3, 3, 0], &[0]].map(format_rows).concat();
        let document = Document::read(Format::Conllu, &text, &ReadOptions::default());
        let get_sentence = |index: usize| document.blocks()[index].valid_sentence().unwrap();
        let create_sentence = |index: u64| {
            let block = document.blocks()[index as usize % 2].clone();
            HashedSentence { forms_hash: index << 62, annotation_hash: index, block }
        };
        let sentences = Vec::from_iter((0..600).map(create_sentence));
        let train_encoders = |sentences| {
            HeldOutEncoders::train(config, sentences, 1, &CancellationToken::default(), |_| {})
                .unwrap()
        };
        assert!(train_encoders(&sentences[1..]).is_none());
        let encoders = train_encoders(&sentences).unwrap();
        for (index, sentence) in sentences[..2].iter().enumerate() {
            let encoder = encoders.get_encoder(sentence.fold());
            let own_log_odds = encoder.compute_word_log_odds(get_sentence(index));
            assert!(own_log_odds[0] > 1.0, "{own_log_odds:?}");
            assert_eq!(encoder.compute_word_log_odds(get_sentence(1 - index)), [0.0; 3]);
            assert_eq!(encoder.compute_word_log_odds(get_sentence(2)).len(), 1);
        }
    }
}
