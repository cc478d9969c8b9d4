//! Levels 4 and 5: the features, relations, auxiliaries and words with spaces of one language.

use treewright_base::Symbol;

use super::catalog::Test;
use super::data::{Language, ValidationData};
use super::rows::{Row, UNSPECIFIED, iter_entries, split_entry};
use super::tree::BasicTree;
use super::violation::Report;

/// The language of a file, and the data in which the `Lang` of a word is looked up.
#[derive(Clone, Copy)]
pub(super) struct LanguageContext<'d> {
    pub data: &'d ValidationData,
    pub default: &'d Language,
}

impl<'d> LanguageContext<'d> {
    /// Returns the language of `row`, or the code in its `Lang` if that is unknown.
    fn find_language<'a>(self, row: &Row<'a>) -> Result<&'d Language, &'a str> {
        match row.find_misc("Lang") {
            Some(code) => self.data.find_language(code).ok_or(code),
            None => Ok(self.default),
        }
    }
}

/// Checks the words and empty nodes among `rows`, which form `tree`.
pub(super) fn check_language<'a>(
    context: LanguageContext<'_>,
    rows: &[Row<'a>],
    tree: &BasicTree<'_, 'a>,
    report: &mut Report<'a>,
) {
    for row in rows.iter().filter(|row| !row.is_multiword_token()) {
        let language = context.find_language(row);
        for cell in [row.form, row.lemma] {
            if cell.contains(char::is_whitespace)
                && !language.unwrap_or(context.default).permits_spaces_in(cell)
            {
                report.add(Test::InvalidWordWithSpace, &[cell]);
            }
        }
        for (_, relation) in row.iter_enhanced_arcs() {
            if !context.default.permits_enhanced_relation(relation) {
                report.add(Test::UnknownEdeprel, &[relation]);
            }
        }
        match language {
            Ok(language) => {
                check_features(row, language, context.default, report);
                check_lemma(row, language, report);
            }
            Err(code) if row.feats != UNSPECIFIED => report.add(Test::UnknownLang, &[code]),
            Err(_) => {}
        }
    }
    for word in &tree.words {
        let row = word.row;
        // An arc between two words of another language may have a relation of that language.
        let is_permitted_in_quotation = || {
            let head_code = word.head.and_then(|head| tree.words[head].row.find_misc("Lang"));
            head_code == row.find_misc("Lang")
                && context.find_language(row).is_ok_and(|own| own.permits_relation(row.deprel))
        };
        if !context.default.permits_relation(row.deprel) && !is_permitted_in_quotation() {
            report.add(Test::UnknownDeprel, &[row.deprel]);
        }
        if word
            .token
            .and_then(|token| token.find_feature("Typo").and(row.find_feature("Typo")))
            .is_some()
        {
            report.add(Test::MwtTypoRepeatedAtWord, &[row.feats, row.form]);
        }
    }
}

/// Checks the features of `row` in `language`. `Foreign` belongs to `file_language`.
fn check_features<'a>(
    row: &Row<'a>,
    language: &Language,
    file_language: &Language,
    report: &mut Report<'a>,
) {
    let contains = |symbols: &[Symbol], text| symbols.iter().any(|symbol| symbol.as_str() == text);
    for (name, values) in iter_entries(row.feats).filter_map(|entry| split_entry(entry, b'=')) {
        let language = if name == "Foreign" { file_language } else { language };
        let Some(feature) = language.features.get(name) else {
            report.add(Test::FeatureUnknown, &[name]);
            continue;
        };
        if !feature.is_permitted {
            report.add(Test::FeatureNotPermitted, &[name]);
            continue;
        }
        let tag_entry = feature.values_by_tag.iter().find(|(tag, _)| tag.as_str() == row.upos);
        for value in values.split([',']) {
            match tag_entry {
                _ if !contains(&feature.values, value) => {
                    report.add(Test::FeatureValueUnknown, &[value, name]);
                }
                None => report.add(Test::FeatureUposNotPermitted, &[name, row.upos]),
                Some((_, permitted)) if !contains(permitted, value) => {
                    report.add(Test::FeatureValueUposNotPermitted, &[value, name, row.upos]);
                }
                Some(_) => {}
            }
        }
    }
}

fn check_lemma<'a>(row: &Row<'a>, language: &Language, report: &mut Report<'a>) {
    if row.lemma == UNSPECIFIED {
        return;
    }
    if row.upos == "AUX" && !language.auxiliaries.contains_key(row.lemma) {
        report.add(Test::AuxLemma, &[row.lemma]);
    }
    if (row.deprel == "cop" || row.deprel.starts_with("cop:"))
        && language.auxiliaries.get(row.lemma) != Some(&true)
    {
        report.add(Test::CopLemma, &[row.lemma]);
    }
}
