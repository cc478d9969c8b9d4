//! Tests of parsing and editing settings, and of their generated schema and documentation.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::Value;
use treewright_base::{Code, FileId, Severity, TextEdit};
use treewright_parser::Preset;
use treewright_syntax::Format;
use treewright_transition::Window;

use super::edits::{build_exclude_edit, build_exclude_pattern, build_window_edits};
use super::file::{SETTINGS_FILE, SettingsFile};
use super::values::Settings;

fn parse_file(text: &str) -> SettingsFile {
    SettingsFile::from_text(FileId(0), Path::new(SETTINGS_FILE), text)
}

/// Returns the underlined text and the severity of each finding of the settings file `text`.
fn list_findings(text: &str) -> Vec<(&str, Severity)> {
    let findings = parse_file(text).collect_findings();
    findings.iter().map(|finding| (&text[finding.range.to_range()], finding.severity)).collect()
}

fn get_documentation_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs").join(name)
}

fn generate_schema() -> Value {
    // TOML has no null, and `format` would name a Rust integer type.
    let remove_rust_details = |schema: &mut Schema| {
        if schema.get("default") == Some(&Value::Null) {
            schema.remove("default");
        }
        schema.remove("format");
    };
    SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true)
        .with_transform(RecursiveTransform(remove_rust_details))
        .into_generator()
        .into_root_schema_for::<Settings>()
        .to_value()
}

#[test]
fn every_setting_is_parsed() {
    let text = "window = 'classes'\nstack-width = 2\ninput-width = 16\npreset = '1990'\n\
                metadata-labels = ['NOTE']\nexclude = ['out']\n[extensions]\n'.Parse' = 'brackets'\n";
    let settings = Settings::from_toml(text);
    assert_eq!(list_findings(text), []);
    assert_eq!(settings.get_window(Format::Conllu), Window::Classes { stack: 2, input: 16 });
    assert_eq!(settings.preset, Some(Preset::SimmonsYu));
    assert_eq!(settings.build_read_options().metadata_labels, ["NOTE"]);
    assert_eq!(settings.exclude, ["out"]);
    assert_eq!(settings.get_format(Path::new("a.PARSE")), Some(Format::Brackets));
    assert_eq!(Settings::from_toml("pretrained = 'a/b'").pretrained.as_deref(), Some("a/b"));
    assert_eq!(Settings::from_toml("preset = 1990").preset, Some(Preset::SimmonsYu));
}

#[test]
fn the_dialect_table_overrides_only_its_keys() {
    let read_dialect = |text| {
        let dialect = Settings::from_toml(text).build_read_options().dialect;
        (dialect.has_lemmas, dialect.has_bare_traces)
    };
    assert_eq!(read_dialect("[dialect]\nlemmas = false"), (Some(false), None));
    assert_eq!(read_dialect("dialect.bare-empty-elements = true"), (None, Some(true)));
    for text in ["dialect = 'penn'", "dialect.lemma = true"] {
        assert_eq!(list_findings(text), [("dialect", Severity::Error)]);
    }
}

#[test]
fn the_default_window_depends_on_the_format() {
    assert_eq!(Settings::default().get_window(Format::Wca), Window::SIMMONS_YU);
    assert_eq!(Settings::default().get_window(Format::Brackets), Window::Words);
}

#[test]
fn an_invalid_entry_is_reported_and_the_others_apply() {
    let text = "windwo = 1\nstack-width = 17\ninput-width = 3\npreset = 1991\nexclude = ['{', 'a']";
    assert_eq!(
        list_findings(text),
        [
            ("windwo", Severity::Warning),
            ("stack-width", Severity::Error),
            ("preset", Severity::Error),
            ("exclude", Severity::Error),
        ]
    );
    let file = parse_file(text);
    assert_eq!(
        &*file.collect_findings()[1].message,
        "`stack-width` has a wrong value: expected a number from 1 to 16"
    );
    assert_eq!(file.settings().get_window(Format::Wca), Window::Classes { stack: 5, input: 3 });
    let matcher = file.settings().build_exclude_matcher(Path::new("/project")).unwrap();
    assert!(matcher.matched("/project/a", false).is_ignore());
}

#[test]
fn invalid_toml_gives_one_error_and_the_defaults() {
    let text = "input-width = 3\nwindow = ";
    assert!(matches!(list_findings(text)[..], [(_, Severity::Error)]));
    assert_eq!(Settings::from_toml(text), Settings::default());
}

#[test]
fn severity_entries_override_the_default_severity() {
    let settings =
        Settings::from_toml("[severity]\na = 'error'\nb = 'warning'\nc = 'info'\n'ud/d' = 'off'");
    let resolve_code = |name| settings.resolve_severity(Code::new(name), Severity::Warning);
    assert_eq!(resolve_code("a"), Some(Severity::Error));
    assert_eq!(resolve_code("c"), Some(Severity::Information));
    assert_eq!(resolve_code("ud/d"), None);
    assert_eq!(resolve_code("unlisted"), Some(Severity::Warning));
    assert_eq!(settings.resolve_severity(Code::new("b"), Severity::Error), Some(Severity::Warning));
}

#[test]
fn severity_keys_have_ranges_and_are_validated_individually() {
    for text in [
        "[severity]\n'ud/z' = 'off'\na = 'loud'",
        "\u{feff}severity = { 'ud/z' = 'off', a = 1 }",
        "severity.'ud/z' = 'off'\nseverity.a = 'loud'",
    ] {
        let file = parse_file(text);
        let keys: Vec<_> = (file.severity_keys().iter())
            .map(|key| (key.code.as_str(), &text[key.range.to_range()]))
            .collect();
        assert_eq!(keys, [("ud/z", "'ud/z'"), ("a", "a")]);
        assert_eq!(list_findings(text), [("a", Severity::Error)]);
        assert!(file.settings().severity.keys().eq(["ud/z"]));
    }
    assert_eq!(list_findings("severity = 'off'"), [("severity", Severity::Error)]);
}

#[test]
fn window_edits_change_only_the_values_that_differ() {
    let wide_window = Window::Classes { stack: 5, input: 7 };
    for (text, window, expected) in [
        ("# a\nwindow = 'classes' # b\n", Window::Words, Some("# a\nwindow = \"words\" # b\n")),
        ("window = 'words'", Window::Words, Some("window = 'words'")),
        (
            "\u{feff}[extensions]\r\n",
            wide_window,
            Some("\u{feff}input-width = 7\r\n[extensions]\r\n"),
        ),
        ("stack-width = 2\n", wide_window, Some("input-width = 7\nstack-width = 5\n")),
        ("window = ", wide_window, None),
    ] {
        let actual =
            build_window_edits(text, window).map(|edits| TextEdit::apply_all(&edits, text));
        assert_eq!(actual.as_deref(), expected);
    }
}

#[test]
fn an_exclude_edit_appends_the_pattern_and_preserves_every_other_byte() {
    for (text, expected) in [
        ("", Some("exclude = [\"/b\"]\n")),
        ("\u{feff}[extensions]\r\n", Some("\u{feff}exclude = [\"/b\"]\r\n[extensions]\r\n")),
        ("\u{feff}exclude = [ ] # none", Some("\u{feff}exclude = [\"/b\" ] # none")),
        ("exclude = [\r\n 'a', # x\r\n]", Some("exclude = [\r\n 'a', \"/b\", # x\r\n]")),
        ("exclude = 'a'", None),
        ("exclude = [", None),
    ] {
        let actual = build_exclude_edit(text, "/b").map(|edit| TextEdit::apply_all(&[edit], text));
        assert_eq!(actual.as_deref(), expected);
    }
}

#[test]
fn an_exclude_pattern_matches_only_its_file() {
    let root = Path::new("/project");
    let name = "[a]{b}* 'c'.mrg";
    let pattern = build_exclude_pattern(&root.join(SETTINGS_FILE), &root.join(name)).unwrap();
    let settings = Settings::from_toml(&build_exclude_edit("", &pattern).unwrap().text);
    let matcher = settings.build_exclude_matcher(root).unwrap();
    let names = [name, "ab 'c'.mrg", &format!("inner/{name}")];
    let matches = names.map(|name| matcher.matched(root.join(name), false).is_ignore());
    assert_eq!(matches, [true, false, false]);
}

#[test]
fn the_schema_file_equals_the_generated_schema() {
    let path = get_documentation_path("treewright.schema.json");
    let schema = generate_schema();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, format!("{schema:#}\n")).unwrap();
    }
    let stored_schema: Value = serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    assert_eq!(stored_schema, schema, "run this test with UPDATE_DOCS=1");
}

#[test]
fn the_key_list_matches_the_schema_and_the_documentation() {
    let schema = generate_schema();
    let schema_keys = schema["properties"].as_object().unwrap().keys().map(String::as_str);
    assert_eq!(schema_keys.collect::<BTreeSet<_>>(), Settings::KEYS.into());
    let page = fs::read_to_string(get_documentation_path("settings.md")).unwrap();
    assert_eq!(Settings::KEYS.iter().find(|key| !page.contains(&format!("| `{key}`"))), None);
}
