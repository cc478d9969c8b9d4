//! Loads the language-specific lists of levels 4 and 5 from the `data` directory of UD's `tools`
//! repository.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use fancy_regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use treewright_base::Symbol;

use super::inventory::get_base_relation;

type Table<T> = FxHashMap<Box<str>, T>;

/// The lists of all languages, since a word can name its own language in MISC.
#[derive(Debug, Default)]
pub(super) struct ValidationData {
    languages: Table<Language>,
}

/// What is registered for one language.
#[derive(Debug, Default)]
pub(super) struct Language {
    pub features: Table<Feature>,
    relations: FxHashSet<Box<str>>,
    /// For each case marker, the base relations that it can extend.
    case_markers: Table<Vec<Box<str>>>,
    /// For the lemma of each auxiliary, whether it is a copula.
    pub auxiliaries: Table<bool>,
    space_patterns: Vec<Box<str>>,
    /// Compiled on first use, since a treebank needs only one language's.
    space_regexes: OnceLock<Vec<Regex>>,
}

/// A documented feature.
#[derive(Debug, Deserialize)]
#[serde(from = "FeatureEntry")]
pub(super) struct Feature {
    pub is_permitted: bool,
    pub values: Box<[Symbol]>,
    /// Each UPOS tag that is listed for the feature, with the values that it may have.
    pub values_by_tag: Box<[(Symbol, Box<[Symbol]>)]>,
}

/// The reason why the data cannot be used. It never quotes the content of a file.
#[derive(Debug, thiserror::Error)]
pub(super) enum DataError {
    #[error("no data directory is set")]
    NoDirectory,
    #[error("{} cannot be read: {}", .0.display(), .1.kind())]
    Unreadable(PathBuf, io::Error),
    #[error("{} is malformed at line {}", .0.display(), .1)]
    Malformed(PathBuf, usize),
}

#[derive(Deserialize)]
struct DataFile<T> {
    #[serde(alias = "features", alias = "deprels", alias = "edeprels")]
    #[serde(alias = "auxiliaries", alias = "expressions")]
    languages: Table<Table<T>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FeatureEntry {
    permitted: u32,
    uvalues: Vec<Box<str>>,
    lvalues: Vec<Box<str>>,
    unused_uvalues: Vec<Box<str>>,
    unused_lvalues: Vec<Box<str>>,
    byupos: Table<Table<f64>>,
}

#[derive(Deserialize)]
struct RelationEntry {
    permitted: u32,
}

#[derive(Deserialize)]
struct CaseMarkerEntry {
    extends: Vec<Box<str>>,
}

#[derive(Deserialize)]
struct AuxiliaryEntry {
    #[serde(default)]
    functions: Vec<AuxiliaryFunction>,
}

#[derive(Deserialize)]
struct AuxiliaryFunction {
    function: Box<str>,
}

impl ValidationData {
    pub fn load(directory: &Path) -> Result<Self, DataError> {
        let mut data = Self::default();
        data.load_file(&directory.join("feats.json"), |language, name, feature| {
            language.features.insert(name, feature);
        })?;
        data.load_file(&directory.join("deprels.json"), |language, name, entry: RelationEntry| {
            language.relations.extend((entry.permitted > 0).then_some(name));
        })?;
        let path = directory.join("edeprels.json");
        data.load_file(&path, |language, marker, entry: CaseMarkerEntry| {
            language.case_markers.insert(marker, entry.extends);
        })?;
        data.load_file(&directory.join("data.json"), |language, lemma, entry: AuxiliaryEntry| {
            let is_copula = entry.functions.iter().any(|entry| entry.function.starts_with("cop."));
            language.auxiliaries.insert(lemma, is_copula);
        })?;
        data.load_file(&directory.join("tospace.json"), |language, pattern, _: IgnoredAny| {
            language.space_patterns.push(pattern);
        })?;
        Ok(data)
    }

    pub fn find_language(&self, code: &str) -> Option<&Language> {
        self.languages.get(code)
    }

    /// Calls `add_entry` with the language, the key and the value of each entry of the file.
    fn load_file<T: DeserializeOwned>(
        &mut self,
        path: &Path,
        add_entry: impl Fn(&mut Language, Box<str>, T),
    ) -> Result<(), DataError> {
        // Reading a pipe or a device might never end.
        let text = fs::metadata(path)
            .and_then(|metadata| match metadata.is_file() {
                true => fs::read_to_string(path),
                false => Err(io::ErrorKind::InvalidInput.into()),
            })
            .map_err(|error| DataError::Unreadable(path.into(), error))?;
        let file: DataFile<T> = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| DataError::Malformed(path.into(), error.line()))?;
        for (code, entries) in file.languages {
            let language = self.languages.entry(code).or_default();
            entries.into_iter().for_each(|(key, value)| add_entry(language, key, value));
        }
        Ok(())
    }
}

impl Language {
    pub fn permits_relation(&self, relation: &str) -> bool {
        self.relations.contains(relation)
    }

    /// Returns whether `relation` is `ref`, or a permitted relation with at most one extension: a
    /// case marker, or `xsubj` on a subject.
    pub fn permits_enhanced_relation(&self, relation: &str) -> bool {
        let base = get_base_relation(relation);
        let is_extension = |suffix: &str| {
            suffix == "xsubj" && matches!(base, "nsubj" | "csubj")
                || (self.case_markers.get(suffix))
                    .is_some_and(|bases| bases.iter().any(|extended| **extended == *base))
        };
        relation == "ref"
            || self.permits_relation(relation)
            || relation.match_indices(':').take(2).any(|(index, _)| {
                self.permits_relation(&relation[..index]) && is_extension(&relation[index + 1..])
            })
    }

    /// Returns whether `text`, a form or lemma with whitespace, matches a registered expression.
    pub fn permits_spaces_in(&self, text: &str) -> bool {
        let compile = |pattern| Regex::new(&format!("^(?:{pattern})$")).ok();
        let regexes = (self.space_regexes)
            .get_or_init(|| self.space_patterns.iter().filter_map(compile).collect());
        regexes.iter().any(|regex| regex.is_match(text).unwrap_or(false))
    }
}

impl From<FeatureEntry> for Feature {
    fn from(entry: FeatureEntry) -> Self {
        let lists = [entry.uvalues, entry.lvalues, entry.unused_uvalues, entry.unused_lvalues];
        let collect_permitted = |counts: &Table<f64>| {
            let permitted = counts.iter().filter(|&(_, &count)| count > 0.0);
            permitted.map(|(value, _)| Symbol::new(value)).collect()
        };
        Self {
            is_permitted: entry.permitted > 0,
            values: lists.iter().flatten().map(|value| Symbol::new(value)).collect(),
            values_by_tag: (entry.byupos.iter())
                .map(|(tag, counts)| (Symbol::new(tag), collect_permitted(counts)))
                .collect(),
        }
    }
}
