//! A seeded random sequence of edits, tree edits, searches, rewrites, fixes, saves, disk changes and
//! cancelled requests, after which the server must agree with a fresh `check` and `search`.
//!
//! `TREEWRIGHT_STRESS_STEPS`, `TREEWRIGHT_STRESS_SEED` and `TREEWRIGHT_STRESS_CORPUS` (a directory,
//! which is copied) configure a longer run.

mod driver;
mod inputs;
mod operations;
mod tree_edits;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{env, fs};

use fastrand::Rng;
use serde_json::{Value, json};

use self::driver::{Driver, TrackedFile};
use self::inputs::{BRACKETS, CONLLU, LINT_SETTINGS, QUERIES, SETTINGS};
use self::operations::run_random_operation;
use crate::lsp_client::LspClient;
use crate::project::{TestProject, get_example_path};

/// The number of steps between two comparisons with the command line.
const CHECKPOINT_INTERVAL: u64 = 2_500;

fn read_env_integer(variable: &str, default: u64) -> u64 {
    env::var(variable).map_or(default, |value| value.parse().unwrap())
}

fn load_corpus() -> BTreeMap<String, String> {
    let directory =
        env::var("TREEWRIGHT_STRESS_CORPUS").unwrap_or_else(|_| get_example_path("simmons-yu"));
    let files = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap());
    let mut texts: BTreeMap<_, _> = files
        .map(|file| {
            (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap())
        })
        .collect();
    texts.remove("treewright.toml");
    texts.extend([("b.mrg".into(), BRACKETS.repeat(3)), ("c.conllu".into(), CONLLU.repeat(3))]);
    texts
}

fn write_settings(project: &TestProject, settings: &str) {
    project.write_file("treewright.toml", format!("{settings}\n{LINT_SETTINGS}"));
}

/// Returns the file, line and message of each diagnostic that `check` can also report.
fn collect_published_findings(driver: &Driver<'_>) -> BTreeSet<String> {
    let mut findings = BTreeSet::new();
    let root = driver.project.root();
    for (path, diagnostics) in &driver.client.diagnostics {
        let file = path.strip_prefix(&root).unwrap().to_str();
        for diagnostic in diagnostics {
            if diagnostic["code"] != "unlikely" {
                let line = diagnostic["range"]["start"]["line"].as_u64().unwrap() + 1;
                findings.insert(json!([file, line, diagnostic["message"]]).to_string());
            }
        }
    }
    findings
}

/// Saves all files, and asserts that the server reaches the results of the command line.
fn compare_with_command_line(driver: &mut Driver<'_>) {
    write_settings(driver.project, "");
    for name in driver.open_files.clone() {
        driver.save_file(&name);
    }
    let format_finding =
        |finding: &Value| json!([finding["file"], finding["line"], finding["message"]]).to_string();
    let report = driver.project.run_json(&["check"]);
    let expected: BTreeSet<_> =
        report["findings"].as_array().unwrap().iter().map(format_finding).collect();
    assert!(!expected.is_empty());
    // The wait panics at its timeout, and the difference is the more useful report.
    let wait_result = catch_unwind(AssertUnwindSafe(|| {
        while collect_published_findings(driver) != expected {
            driver
                .client
                .wait_for_message(|message| message["method"] == "textDocument/publishDiagnostics");
        }
    }));
    let published = collect_published_findings(driver);
    let (missing, unexpected) = (&expected - &published, &published - &expected);
    assert!(wait_result.is_ok(), "missing: {missing:#?}\nunexpected: {unexpected:#?}");
    for query in QUERIES {
        let result = driver.request("treewright/search", json!({"query": query, "limit": 0}));
        let output = driver.project.run_command(&["search", "--count", query]);
        assert_eq!(result["matchCount"].to_string(), output.stdout.trim(), "{query}: {output:?}");
    }
}

/// Returns the line of `/proc` with the resident memory of the server, on Linux.
fn read_resident_memory(client: &LspClient) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{}/status", client.server.id())).ok()?;
    status.lines().find(|line| line.starts_with("VmRSS")).map(String::from)
}

#[test]
fn the_server_agrees_with_the_command_line_after_random_operations() {
    let project = TestProject::new(&[]);
    write_settings(&project, "");
    let mut files = BTreeMap::new();
    for (name, text) in load_corpus() {
        project.write_file(&name, &text);
        files.insert(name, TrackedFile { initial_text: text.clone(), text });
    }
    let mut driver = Driver {
        project: &project,
        client: LspClient::start(&project),
        rng: Rng::with_seed(read_env_integer("TREEWRIGHT_STRESS_SEED", 1)),
        files,
        open_files: BTreeSet::new(),
        success_counts: BTreeMap::new(),
    };
    let step_count = read_env_integer("TREEWRIGHT_STRESS_STEPS", 1500);
    let steps_per_round = step_count.div_ceil(10);
    for step in 1..=step_count {
        run_random_operation(&mut driver, step);
        if step % CHECKPOINT_INTERVAL == 0 || step == step_count {
            compare_with_command_line(&mut driver);
            println!("{step}: {}", read_resident_memory(&driver.client).unwrap_or_default());
        }
        // A settings change reloads the corpus, so a long run soon restores the defaults.
        let (round, step_in_round) = (step / steps_per_round, step % steps_per_round);
        match step_in_round {
            0 => write_settings(&project, SETTINGS[round as usize % SETTINGS.len()]),
            200 => write_settings(&project, ""),
            _ => {}
        }
    }
    println!("{:?}", driver.success_counts);
    for kind in ["codeAction", "rewrite", "search", "treeEdit"] {
        assert!(driver.success_counts.contains_key(kind), "no {kind} succeeded");
    }
    driver.assert_no_error_message();
    assert_eq!(driver.client.shut_down(), Some(0));
}
