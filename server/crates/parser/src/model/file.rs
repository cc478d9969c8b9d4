//! Saves classifiers to a model file, and loads and validates them.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use treewright_base::Symbol;
use treewright_network::{ModelFile, ModelFileBuilder, ModelFileError, ModelKind};
use treewright_syntax::{ConlluConventions, MAX_DEPTH};
use treewright_transition::{ParserConfig, RuleTarget, Task, WindowKey};

use crate::encoder::schema::{ENCODER_FORMAT_VERSION, EncoderSchema};
use crate::encoder::sentence_encoder::SentenceEncoder;
use crate::model::classifier::Classifier;
use crate::model::classifier_set::ClassifierSet;
use crate::model::lexicon::Lexicon;
use crate::model::network::{Network, SerializedNetwork, Tensor};
use crate::model::schema::{
    CalibrationSchema, ClassifierSchema, ModelSchema, TaskKey, format_tensor_name,
};
use crate::model::sentence_key::SentenceKey;
use crate::model::sparse_network::load_sparse_network;
use crate::model::vocabulary::{Feature, Vocabulary};
use crate::simmons_yu::network::load_simmons_yu_network;

/// The contents of a model file besides the classifiers.
pub(crate) struct ModelMetadata {
    pub calibration: Option<CalibrationSchema>,
    pub conllu_conventions: Option<ConlluConventions>,
    pub encoder: Option<SentenceEncoder>,
}

/// Atomically writes `classifiers` and `metadata` to `path`.
pub(crate) fn save_model(
    classifiers: &ClassifierSet,
    metadata: ModelMetadata,
    path: &Path,
) -> io::Result<()> {
    let mut classifier_schemas = BTreeMap::new();
    let mut named_tensors = Vec::new();
    for task in Task::ALL {
        let Some(classifier) = classifiers.get(task) else { continue };
        let mut network = classifier.network.serialize();
        for (role, tensor) in network.tensors.drain(..) {
            named_tensors.push((format_tensor_name(task, role), tensor));
        }
        classifier_schemas.insert(TaskKey(task), describe_classifier(classifier, network));
    }
    let mut builder = ModelFileBuilder::new(ModelKind::MultiTask);
    for TaskKey(task) in classifier_schemas.keys() {
        builder.require_version(task.format_version());
    }
    for (name, tensor) in &named_tensors {
        match tensor {
            Tensor::FixedPoint(weights) => builder.add_array(name, weights)?,
            Tensor::FloatingPoint(weights) => builder.add_array(name, weights)?,
        }
    }
    if let Some(encoder) = &metadata.encoder {
        builder.require_version(ENCODER_FORMAT_VERSION);
        encoder.scorer.network.add_arrays(&mut builder)?;
    }
    let schema = ModelSchema {
        config: classifiers.config.into(),
        max_unary_chain: classifiers.max_unary_chain,
        calibration: metadata.calibration,
        conllu_conventions: metadata.conllu_conventions,
        classifiers: classifier_schemas,
        encoder: metadata.encoder.as_ref().map(EncoderSchema::new),
    };
    builder.save(&schema, path)
}

/// Loads the classifiers and metadata of `file`, which must be a multi-task model.
pub(crate) fn load_model(
    file: &ModelFile<'_>,
) -> Result<(ClassifierSet, ModelMetadata), ModelFileError> {
    let schema: ModelSchema<EncoderSchema> = file.read_description(ModelKind::MultiTask)?;
    let config = ParserConfig::from(schema.config);
    let mut by_task = Task::ALL.map(|_| None);
    for (TaskKey(task), classifier_schema) in schema.classifiers {
        let classifier = load_classifier(file, config, task, classifier_schema);
        by_task[task as usize] = Some(classifier.ok_or(ModelFileError::Corrupt)?);
    }
    // Only this limit terminates a parse if the weights always predict `unary`.
    let max_unary_chain = schema.max_unary_chain.min(MAX_DEPTH as u32);
    let metadata = ModelMetadata {
        calibration: schema.calibration,
        conllu_conventions: schema.conllu_conventions,
        encoder: (schema.encoder)
            .map(|encoder| encoder.load_encoder(file).ok_or(ModelFileError::Corrupt))
            .transpose()?,
    };
    Ok((ClassifierSet { config, by_task, max_unary_chain }, metadata))
}

/// Returns the description of `classifier`, whose network serializes as `network`.
fn describe_classifier(
    classifier: &Classifier,
    network: SerializedNetwork<'_>,
) -> ClassifierSchema {
    let features = classifier.vocabulary.features().iter();
    let majority_fractions = classifier.majority_fractions.iter();
    let mut sentence_keys: Vec<u64> = classifier.sentence_keys.iter().map(|key| key.0).collect();
    sentence_keys.sort_unstable();
    ClassifierSchema {
        features: features.map(|feature| (feature.slot, feature.symbol)).collect(),
        targets: classifier.targets.iter().map(|&target| target.into()).collect(),
        exception_units: network.exception_units,
        majority_fractions: majority_fractions.map(|(key, &fraction)| (key.0, fraction)).collect(),
        sentence_keys,
        lexicon: classifier.lexicon.to_schema(),
        incremental_pattern_count: network.incremental_pattern_count,
        pending_sentence_count: NonZeroUsize::new(classifier.pending_sentence_count),
        encoding: network.encoding,
    }
}

/// Loads the classifier of `task`; `None` if `schema` or the tensors of `file` are invalid.
fn load_classifier(
    file: &ModelFile<'_>,
    config: ParserConfig,
    task: Task,
    mut schema: ClassifierSchema,
) -> Option<Classifier> {
    let targets: Arc<[RuleTarget]> = schema.targets.iter().map(|&target| target.into()).collect();
    let has_blank_label = targets.iter().any(|target| target.label() == Some(Symbol::BLANK));
    if has_blank_label && !task.allows_blank_label() {
        return None;
    }
    let features = schema.features.iter().map(|&(slot, symbol)| Feature { slot, symbol });
    let vocabulary = Vocabulary::from_features(task.window_width(config), features)?;
    let network: Arc<dyn Network> = match schema.encoding.take() {
        Some(encoding) => Arc::new(load_simmons_yu_network(file, task, config.window, encoding)?),
        None => Arc::new(load_sparse_network(file, task, &schema)?),
    };
    let majority_fractions =
        schema.majority_fractions.into_iter().map(|(key, fraction)| (WindowKey(key), fraction));
    Some(Classifier {
        vocabulary: Arc::new(vocabulary),
        targets,
        network,
        majority_fractions: Arc::new(majority_fractions.collect()),
        sentence_keys: Arc::new(schema.sentence_keys.into_iter().map(SentenceKey).collect()),
        lexicon: Arc::new(Lexicon::from_schema(schema.lexicon)),
        pending_sentence_count: schema.pending_sentence_count.map_or(0, NonZeroUsize::get),
    })
}
