//! Downloads a model from the Hugging Face hub into its standard cache.

use std::env;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::WithoutBody;
use ureq::{Agent, Body, RequestBuilder};

use super::config::Config;
use super::location::{
    CONFIG_FILE, CachedRepository, MODEL_FILES, find_model_directory, get_hub_cache_directory,
    read_model_file,
};
use crate::error::PretrainedError;
use crate::progress::DownloadProgress;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const COMMIT_HEADER: &str = "x-repo-commit";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// A mirror may fetch a large file itself before it responds.
const READ_TIMEOUT: Duration = Duration::from_secs(300);
const BUFFER_SIZE: usize = 1 << 18;

/// The HTTP interface of one hub repository.
struct RemoteRepository {
    agent: Agent,
    url: String,
}

/// Downloads the configuration, tokenizer and weights of the hub model `name`, and returns their
/// directory. Makes no request if `name` is already downloaded or is a directory relative to
/// `base_directory`, so the files that a parser was trained with are never replaced.
pub fn download_model(
    name: &str,
    base_directory: &Path,
    report_progress: impl FnMut(DownloadProgress),
) -> Result<PathBuf, PretrainedError> {
    match find_model_directory(name, base_directory) {
        Err(PretrainedError::NotDownloaded(_)) => {}
        result => return result,
    }
    let endpoint = env::var("HF_ENDPOINT").ok().filter(|value| !value.is_empty());
    let endpoint = endpoint.as_deref().unwrap_or(DEFAULT_ENDPOINT).trim_end_matches('/');
    let remote = RemoteRepository { agent: create_agent(), url: format!("{endpoint}/{name}") };
    let destination = CachedRepository::new(&get_hub_cache_directory(), name)?;
    remote.download_snapshot(&destination, report_progress)
}

/// Returns an HTTP client that uses the system's certificate store and proxy variables.
#[expect(deprecated, reason = "the other provider, aws-lc, is a much larger C build")]
fn create_agent() -> Agent {
    let tls_config = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build();
    Agent::config_builder()
        .tls_config(tls_config)
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(READ_TIMEOUT))
        .build()
        .into()
}

impl RemoteRepository {
    /// Downloads the missing files of the main branch into `destination`, and returns their directory.
    fn download_snapshot(
        &self,
        destination: &CachedRepository,
        mut report_progress: impl FnMut(DownloadProgress),
    ) -> Result<PathBuf, PretrainedError> {
        // All files are requested at one commit, in case the branch changes meanwhile.
        let url = self.get_file_url("main", CONFIG_FILE);
        let response = send_request(self.agent.head(&url), &url)?;
        let commit = response.headers().get(COMMIT_HEADER).and_then(|value| value.to_str().ok());
        let commit = commit.unwrap_or_default();
        let directory = destination.get_snapshot_directory(commit).ok_or_else(|| {
            build_download_error(&url, format!("the response has no valid {COMMIT_HEADER} header"))
        })?;
        fs::create_dir_all(&directory)
            .map_err(|error| PretrainedError::from_failed_write(&directory, error))?;
        for file_name in MODEL_FILES {
            let path = directory.join(file_name);
            if !path.is_file() {
                let url = self.get_file_url(commit, file_name);
                self.download_file(&url, &path, |received_byte_count, total_byte_count| {
                    report_progress(DownloadProgress {
                        file_name,
                        received_byte_count,
                        total_byte_count,
                    });
                })?;
            }
            // An unsupported architecture is rejected before the large files are requested.
            if file_name == CONFIG_FILE {
                Config::from_json(&read_model_file(&path)?, &path)?;
            }
        }
        destination.set_main_commit(commit)?;
        Ok(directory)
    }

    /// Copies `url` to `path`, which appears only when it is complete. Calls `report_progress` with
    /// the received and the total number of bytes.
    fn download_file(
        &self,
        url: &str,
        path: &Path,
        mut report_progress: impl FnMut(u64, Option<u64>),
    ) -> Result<(), PretrainedError> {
        let convert_error = |error| PretrainedError::from_failed_write(path, error);
        // With a fixed name, the next attempt replaces the file that an interrupted one left.
        let partial_path = path.with_added_extension("incomplete");
        let mut file = (File::options().write(true).create(true).truncate(false))
            .open(&partial_path)
            .map_err(convert_error)?;
        file.lock().map_err(convert_error)?;
        // Another process may have completed the file while this one waited for the lock.
        if path.is_file() {
            return Ok(());
        }
        file.set_len(0).map_err(convert_error)?;

        let body = send_request(self.agent.get(url), url)?.into_body();
        let total_size = body.content_length();
        let mut reader = body.into_reader();
        let mut buffer = vec![0; BUFFER_SIZE];
        let mut received_size = 0;
        loop {
            report_progress(received_size, total_size);
            let size =
                reader.read(&mut buffer).map_err(|error| build_download_error(url, error))?;
            if size == 0 {
                break;
            }
            file.write_all(&buffer[..size]).map_err(convert_error)?;
            received_size += size as u64;
        }
        file.sync_all().and_then(|()| fs::rename(&partial_path, path)).map_err(convert_error)
    }

    fn get_file_url(&self, revision: &str, file_name: &str) -> String {
        format!("{}/resolve/{revision}/{file_name}", self.url)
    }
}

/// Sends `request`, whose target is `url`.
fn send_request(
    request: RequestBuilder<WithoutBody>,
    url: &str,
) -> Result<Response<Body>, PretrainedError> {
    request.call().map_err(|error| match error {
        // The hub does not distinguish a missing repository from a private one.
        ureq::Error::StatusCode(status @ (401 | 403 | 404)) => build_download_error(
            url,
            format!(
                "HTTP status {status}; check that the name is that of a public model with the \
                     files {}",
                MODEL_FILES.join(", ")
            ),
        ),
        error => build_download_error(url, error),
    })
}

fn build_download_error(url: &str, cause: impl ToString) -> PretrainedError {
    PretrainedError::Download { url: url.into(), message: cause.to_string() }
}

#[cfg(test)]
mod tests;
