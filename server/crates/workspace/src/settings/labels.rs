//! The `[labels]` table.

use serde::Deserialize;
use treewright_syntax::NameKind;

/// Closed sets of names. A set that is omitted is open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct LabelSets {
    /// The classes of words.
    #[serde(rename = "classes")]
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    classes: Option<Vec<String>>,
    /// The labels of phrases, without function tags.
    #[serde(rename = "phrases")]
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    phrases: Option<Vec<String>>,
    /// The function tags, without hyphens.
    #[serde(rename = "function-tags")]
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    function_tags: Option<Vec<String>>,
    /// The relations of words other than the root.
    #[serde(rename = "relations")]
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    relations: Option<Vec<String>>,
}

impl LabelSets {
    /// Returns whether no set is declared.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Returns the key and the names of the set for `kind`, if it is declared.
    pub fn find_set(&self, kind: NameKind) -> Option<(&'static str, &[String])> {
        let (key, names) = match kind {
            NameKind::Class => ("classes", &self.classes),
            NameKind::Label => ("phrases", &self.phrases),
            NameKind::Tag => ("function-tags", &self.function_tags),
            NameKind::Relation => ("relations", &self.relations),
            _ => return None,
        };
        Some((key, names.as_deref()?))
    }
}
