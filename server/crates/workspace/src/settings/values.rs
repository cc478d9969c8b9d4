//! The values of the settings. `docs/treewright.schema.json` is generated from these types, and their
//! doc comments are its descriptions. Only the test that generates it depends on `schemars`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
#[cfg(test)]
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};
use treewright_base::{Code, Severity};
use treewright_parser::Preset;
use treewright_query::QueryOptions;
use treewright_syntax::{ClassColumn, DialectOverrides, Format, ReadOptions};
use treewright_transition::Window;

use super::labels::LabelSets;
use super::ud::UdSettings;

/// The settings of a Treewright corpus.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(JsonSchema), schemars(title = "treewright.toml"))]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The window of a rule. The default is `classes` for `.wca` files, and `words` for the others.
    #[serde(rename = "window")]
    #[cfg_attr(test, schemars(with = "WindowName"))]
    pub window: Option<WindowName>,
    /// The number of stack labels in the `classes` window.
    #[serde(rename = "stack-width")]
    #[cfg_attr(test, schemars(with = "u8", range(min = 1, max = Window::MAX_WIDTH)))]
    #[cfg_attr(test, schemars(extend("default" = Window::SIMMONS_YU.widths().0)))]
    pub stack_width: Option<WindowWidth>,
    /// The number of input classes in the `classes` window.
    #[serde(rename = "input-width")]
    #[cfg_attr(test, schemars(with = "u8", range(min = 1, max = Window::MAX_WIDTH)))]
    #[cfg_attr(test, schemars(extend("default" = Window::SIMMONS_YU.widths().1)))]
    pub input_width: Option<WindowWidth>,
    /// Trains the network of Simmons and Yu's paper instead of the default one.
    #[serde(rename = "preset", deserialize_with = "deserialize_preset")]
    #[cfg_attr(test, schemars(schema_with = "build_preset_schema"))]
    pub preset: Option<Preset>,
    /// A pretrained model that supplies word vectors: its name on Hugging Face, or a directory
    /// relative to the settings file. Only `treewright download` fetches it.
    #[serde(rename = "pretrained")]
    #[cfg_attr(test, schemars(with = "String"))]
    pub pretrained: Option<String>,
    /// Labels of bracketed nodes that contain no words, besides built-in ones such as `CODE`.
    #[serde(rename = "metadata-labels")]
    pub metadata_labels: Vec<String>,
    /// Labels of nodes that Tregex searches skip together with their subtrees, such as `CODE`.
    #[serde(rename = "skipped-labels")]
    pub skipped_labels: Vec<String>,
    /// The conventions of bracketed files. One that is omitted is detected from the content.
    #[serde(rename = "dialect")]
    pub dialect: DialectSettings,
    /// Additional file extensions, each with its format.
    #[serde(rename = "extensions", deserialize_with = "deserialize_extensions")]
    #[cfg_attr(test, schemars(schema_with = "build_extensions_schema"))]
    pub extensions: BTreeMap<String, Format>,
    /// Files that are not part of the corpus, as gitignore patterns relative to the settings file.
    #[serde(rename = "exclude")]
    pub exclude: Vec<String>,
    /// The severity of the findings with each code, which overrides the default.
    #[serde(rename = "severity")]
    pub severity: BTreeMap<String, SeverityLevel>,
    /// Closed sets of names, which are checked and offered by completion.
    #[serde(rename = "labels")]
    pub labels: LabelSets,
    /// Validation against the guidelines of Universal Dependencies.
    #[serde(rename = "ud")]
    pub ud: UdSettings,
    /// Named lists of words or labels. In a query, `$name` matches any entry of the list `name`.
    #[serde(rename = "word-lists")]
    pub word_lists: BTreeMap<String, Vec<String>>,
    /// The checks that the project defines.
    #[serde(rename = "lints")]
    pub lints: Vec<LintSettings>,
    /// The file that the settings were read from, which may lie above the root of the corpus.
    #[serde(skip)]
    pub source_path: Option<PathBuf>,
    /// The CoNLL-U column that holds the classes, if the caller selects it. A settings file cannot.
    #[serde(skip)]
    pub class_column: Option<ClassColumn>,
}

/// A check that the project defines: each match of its query is a finding.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a table with `code`, `query` and `message`")]
pub struct LintSettings {
    /// The code of the findings, in reports, waivers and `[severity]`.
    pub code: String,
    /// A Tregex pattern or a Grew request.
    pub query: String,
    /// The named node or edge at which the finding is reported. The default is the first node.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "String"))]
    pub node: Option<String>,
    /// The message. `{name}` is replaced by a node, edge or variable, and `{X.lemma}` by a feature.
    pub message: String,
    /// The severity of the findings. The default is `warning`.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "SeverityLevel"))]
    pub severity: Option<SeverityLevel>,
    /// Tsurgeon operations or Grew commands, which are offered as a quick fix.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "String"))]
    pub fix: Option<String>,
    /// Whether a Grew request also sees DEPS and empty nodes.
    #[serde(default)]
    pub enhanced: bool,
}

/// The `[dialect]` table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a table with `lemmas` or `bare-empty-elements`")]
pub struct DialectSettings {
    /// Whether leaves have the form `word-lemma`.
    #[serde(rename = "lemmas")]
    #[cfg_attr(test, schemars(with = "bool"))]
    pub has_lemmas: Option<bool>,
    /// Whether leaves such as `(NP *pro*)` and `(C 0)` are empty elements.
    #[serde(rename = "bare-empty-elements")]
    #[cfg_attr(test, schemars(with = "bool"))]
    pub has_bare_traces: Option<bool>,
}

/// A value of the `window` setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(JsonSchema))]
pub enum WindowName {
    /// Stack labels and input classes.
    #[serde(rename = "classes")]
    Classes,
    /// Stack labels, input classes and the surrounding words.
    #[serde(rename = "words")]
    Words,
}

/// The number of items on one side of the `classes` window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "i64")]
pub struct WindowWidth(u8);

/// A value in the `[severity]` table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(JsonSchema))]
pub enum SeverityLevel {
    /// Reports the findings as errors.
    #[serde(rename = "error")]
    Error,
    /// Reports the findings as warnings.
    #[serde(rename = "warning")]
    Warning,
    /// Reports the findings without affecting the exit status.
    #[serde(rename = "info")]
    Info,
    /// Does not report the findings.
    #[serde(rename = "off")]
    Off,
}

impl Settings {
    /// The top-level keys of a settings file, in the order in which messages list them.
    pub const KEYS: [&str; 15] = [
        "window",
        "stack-width",
        "input-width",
        "preset",
        "pretrained",
        "metadata-labels",
        "skipped-labels",
        "dialect",
        "extensions",
        "exclude",
        "severity",
        "labels",
        "ud",
        "word-lists",
        "lints",
    ];

    /// Returns the format of the file at `path`, according to its extension.
    pub fn get_format(&self, path: &Path) -> Option<Format> {
        let extension = path.extension()?.to_str()?.to_lowercase();
        self.extensions.get(&extension).copied().or_else(|| Format::from_extension(&extension))
    }

    /// Returns the settings that affect how files are read.
    pub fn build_read_options(&self) -> ReadOptions {
        let DialectSettings { has_lemmas, has_bare_traces } = self.dialect;
        ReadOptions {
            metadata_labels: self.metadata_labels.clone(),
            dialect: DialectOverrides { has_lemmas, has_bare_traces },
        }
    }

    /// Returns the default options of a query, with the settings that affect its meaning.
    pub fn build_query_options(&self) -> QueryOptions {
        QueryOptions {
            skipped_labels: self.skipped_labels.clone(),
            word_lists: self.word_lists.clone(),
            ..QueryOptions::default()
        }
    }

    /// Returns the window for a corpus in `format`.
    pub fn get_window(&self, format: Format) -> Window {
        let (default_stack_width, default_input_width) = Window::SIMMONS_YU.widths();
        match (self.window, format) {
            (Some(WindowName::Classes), _) | (None, Format::Wca) => Window::Classes {
                stack: self.stack_width.map_or(default_stack_width as u8, |width| width.0),
                input: self.input_width.map_or(default_input_width as u8, |width| width.0),
            },
            _ => Window::Words,
        }
    }

    /// Returns the severity that `[severity]` assigns to `code`, or `default_severity` if it has no
    /// entry. Returns `None` if `code` is turned off.
    pub fn resolve_severity(&self, code: Code, default_severity: Severity) -> Option<Severity> {
        self.severity.get(code.name()).map_or(Some(default_severity), |level| level.to_severity())
    }

    /// Returns the directory of the UD validation data. A relative one starts at the settings file.
    pub fn resolve_ud_data_directory(&self) -> Option<PathBuf> {
        let base = self.source_path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        Some(base.join(self.ud.data_directory.as_ref()?))
    }

    /// Returns the settings that apply without a settings file.
    pub(crate) fn get_defaults() -> &'static Self {
        static DEFAULTS: LazyLock<Settings> = LazyLock::new(Settings::default);
        &DEFAULTS
    }

    /// Compiles the valid `exclude` patterns, relative to `directory`.
    pub(crate) fn build_exclude_matcher(&self, directory: &Path) -> Option<Gitignore> {
        let mut builder = GitignoreBuilder::new(directory);
        for pattern in &self.exclude {
            // In gitignore syntax `./output` matches nothing, and the user means `/output`.
            let anchored = pattern.strip_prefix('.').filter(|suffix| suffix.starts_with('/'));
            builder.add_line(None, anchored.unwrap_or(pattern)).ok();
        }
        builder.build().ok()
    }
}

impl SeverityLevel {
    /// Returns the value as it is written in a settings file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
            Self::Off => "off",
        }
    }

    /// Returns the severity of the findings, or `None` if they are not reported.
    pub fn to_severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Info => Some(Severity::Information),
            Self::Off => None,
        }
    }
}

impl TryFrom<i64> for WindowWidth {
    type Error = String;

    fn try_from(width: i64) -> Result<Self, String> {
        match u8::try_from(width) {
            Ok(width) if (1..=Window::MAX_WIDTH).contains(&width) => Ok(Self(width)),
            _ => Err(format!("expected a number from 1 to {}", Window::MAX_WIDTH)),
        }
    }
}

/// Accepts a preset's year as a string or as an integer, since users often omit the quotes.
fn deserialize_preset<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Preset>, D::Error> {
    let name = match toml::Value::deserialize(deserializer)? {
        toml::Value::Integer(year) => year.to_string().into(),
        value => value,
    };
    Preset::deserialize(name).map(Some).map_err(|error| serde::de::Error::custom(error.message()))
}

/// Converts each extension to lower case, without its leading dot.
fn deserialize_extensions<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, Format>, D::Error> {
    let extensions = BTreeMap::<String, Format>::deserialize(deserializer)?;
    Ok(extensions
        .into_iter()
        .map(|(extension, format)| (extension.trim_start_matches('.').to_lowercase(), format))
        .collect())
}

/// `Preset` is defined in a crate that does not depend on `schemars`.
#[cfg(test)]
fn build_preset_schema(_generator: &mut SchemaGenerator) -> Schema {
    json_schema!({ "enum": [Preset::SimmonsYu, 1990] })
}

/// `Format` is defined in a crate that does not depend on `schemars`.
#[cfg(test)]
fn build_extensions_schema(_generator: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "type": "object",
        "additionalProperties": { "enum": [Format::Wca, Format::Brackets, Format::Conllu] },
    })
}
