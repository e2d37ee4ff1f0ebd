//! Finds an encoder's files: in a folder, in Hugging Face's cache, or on the hub.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hf_hub::Cache;
use hf_hub::api::tokio::ApiBuilder;

use crate::{Error, Progress, Result};

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";

/// Where an encoder's files come from.
pub enum Source<'a> {
    Folder(&'a Path),
    Hub(&'a str),
}

impl<'a> Source<'a> {
    /// A folder if there is one of that name, and else a model on the hub.
    pub fn named(name: &'a str) -> Result<Self> {
        let is_part = |part: &str| {
            part.starts_with(|first: char| first.is_ascii_alphanumeric())
                && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
        };
        if Path::new(name).is_dir() {
            Ok(Self::Folder(Path::new(name)))
        } else if name.splitn(2, '/').all(is_part) {
            Ok(Self::Hub(name))
        } else {
            Err(Error::Invalid(format!(
                "the encoder `{name}` is neither a folder nor a name such as google-bert/bert-base-uncased"
            )))
        }
    }

    /// The path of one of its files, which is downloaded if the cache lacks it.
    pub fn file(&self, file: &str, progress: &dyn Progress) -> Result<PathBuf> {
        match *self {
            Self::Folder(folder) if folder.join(file).is_file() => Ok(folder.join(file)),
            Self::Folder(folder) => Err(Error::Invalid(format!(
                "{}: there is no {file}. An encoder's folder has {CONFIG}, {TOKENIZER} and {WEIGHTS}",
                folder.display()
            ))),
            Self::Hub(name) => {
                let cache =
                    env::var_os("HF_HUB_CACHE").map_or_else(Cache::from_env, |path| Cache::new(path.into()));
                cache
                    .model(name.to_owned())
                    .get(file)
                    .map_or_else(|| download(name, file, &cache, progress), Ok)
            }
        }
    }
}

/// Why a download stopped.
type Failure = Box<dyn std::error::Error>;

fn download(name: &str, file: &str, cache: &Cache, progress: &dyn Progress) -> Result<PathBuf> {
    let is_on = |value: String| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase());
    let attempt = || {
        if env::var("HF_HUB_OFFLINE").is_ok_and(is_on) {
            return Err("it is not in the cache, and HF_HUB_OFFLINE is set".into());
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(fetch(name, file, cache, progress))
    };
    attempt().map_err(|failure: Failure| {
        let status = failure.downcast_ref().and_then(reqwest::Error::status);
        if matches!(failure.downcast_ref(), Some(Error::Interrupted)) {
            Error::Interrupted
        } else if status.is_some_and(|status| matches!(status.as_u16(), 401 | 403 | 404)) {
            Error::Invalid(format!(
                "Hugging Face gives no {file} for the encoder `{name}`, and no folder has that name. Check the spelling; a private model needs HF_TOKEN"
            ))
        } else {
            let cause = std::iter::successors(Some(&*failure), |error| error.source()).last().unwrap_or(&*failure);
            Error::Invalid(format!(
                "{file} of the encoder `{name}` could not be downloaded: {cause}. Check the network, or give --encoder a folder with {CONFIG}, {TOKENIZER} and {WEIGHTS}"
            ))
        }
    })
}

/// Asks for the commit by HEAD, as the Python client does. `hf_hub`'s own download looks for it in
/// the answer to a ranged GET, where mirrors leave it out.
async fn fetch(
    name: &str,
    file: &str,
    cache: &Cache,
    progress: &dyn Progress,
) -> std::result::Result<PathBuf, Failure> {
    let token = env::var("HF_TOKEN").ok().or_else(|| Cache::from_env().token());
    let api = ApiBuilder::from_env().with_token(token).build()?;
    let (remote, local) = (api.model(name.to_owned()), cache.model(name.to_owned()));
    progress.stage("downloading the encoder", None);
    let head = patiently(api.client().head(remote.url(CONFIG)).send(), progress).await?.error_for_status()?;
    let commit = head.headers().get("x-repo-commit").and_then(|commit| commit.to_str().ok());
    let commit = commit.filter(|commit| hex::decode(commit).is_ok()).ok_or("the answer names no commit")?;

    let folder = local.pointer_path(commit);
    std::fs::create_dir_all(&folder)?;
    let mut partial = tempfile::NamedTempFile::new_in(&folder)?;
    let mut answer =
        patiently(api.client().get(remote.url(file)).send(), progress).await?.error_for_status()?;
    progress.stage("downloading the encoder", answer.content_length());
    while let Some(bytes) = patiently(answer.chunk(), progress).await? {
        partial.write_all(&bytes)?;
        progress.advance(bytes.len() as u64)?;
    }
    partial.as_file().sync_all()?;
    partial.persist(folder.join(file))?;
    local.create_ref(commit)?;
    Ok(folder.join(file))
}

/// Waits for the network, but not for ever, and not through an interruption.
async fn patiently<T>(
    step: impl Future<Output = reqwest::Result<T>>,
    progress: &dyn Progress,
) -> std::result::Result<T, Failure> {
    let seconds = env::var("HF_HUB_DOWNLOAD_TIMEOUT").ok().and_then(|text| text.parse().ok()).unwrap_or(60);
    let (mut step, start) = (std::pin::pin!(step), Instant::now());
    while start.elapsed().as_secs() < seconds {
        match tokio::time::timeout(Duration::from_millis(100), &mut step).await {
            Ok(outcome) => return Ok(outcome?),
            Err(_) => progress.advance(0)?,
        }
    }
    Err(format!("nothing came for {seconds} seconds").into())
}
