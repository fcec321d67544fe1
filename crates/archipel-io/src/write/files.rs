//! Output files: checked before the work, written aside, and put in place together.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use archipel::{Error, Result};
use same_file::Handle;
use tempfile::NamedTempFile;

use super::failed;

/// The files that one job writes.
///
/// Nothing appears under an output's name until [`commit`](Self::commit). Dropping the value
/// before then removes what was written, and leaves older files as they were.
#[derive(Default)]
pub struct Outputs {
    inputs: Vec<Handle>,
    planned: Vec<PathBuf>,
    staged: Vec<(NamedTempFile, Destination)>,
}

/// A path that has passed the checks of [`Outputs::plan`].
#[derive(Clone, Debug)]
pub struct Destination {
    /// As the user wrote it.
    name: PathBuf,
    /// With links followed.
    target: PathBuf,
    /// The nearest folder above the target that exists.
    staging: PathBuf,
}

/// An output being written. Its errors name the file.
pub struct OutputFile {
    file: File,
    name: PathBuf,
    staged_path: PathBuf,
}

impl Outputs {
    /// Keeps outputs off this input, under any of its names. `None` is standard input.
    pub fn protect(&mut self, input: Option<&Path>) {
        let handle = match input {
            None => Handle::stdin(),
            Some(path) if path.is_file() => Handle::from_path(path),
            Some(_) => return,
        };
        // An input that cannot be opened is reported when it is read, before anything is written.
        self.inputs.extend(handle);
    }

    /// Fails if an output that is already planned is this further input.
    pub fn protect_later(&self, input: &Path) -> Result<()> {
        let is_input = |output: &&PathBuf| {
            input.is_file() && same_file::is_same_file(input, output).unwrap_or(false)
        };
        match self.planned.iter().find(is_input) {
            Some(_) => Err(Error::wrong_call(format!(
                "cannot write {}: it is an input; choose another name",
                input.display()
            ))),
            None => Ok(()),
        }
    }

    /// Checks that `path` can be written, and is neither an input nor another output.
    pub fn plan(&mut self, path: &Path) -> Result<Destination> {
        let folder =
            fs::canonicalize(folder_of(path)).map_err(|error| failed(named(path, error)))?;
        self.check(path, folder.join(path.file_name().unwrap_or_default()), folder)
    }

    /// Like [`plan`](Self::plan), for a file in a folder that the commit makes if it is missing.
    pub fn plan_in(&mut self, folder: &Path, name: &str) -> Result<Destination> {
        let path = folder.join(name);
        if folder.exists() {
            return self.plan(&path);
        }
        let target = std::path::absolute(&path).map_err(|error| failed(named(&path, error)))?;
        let staging = target.ancestors().find(|above| above.exists()).unwrap_or(&target).to_owned();
        self.check(&path, target, staging)
    }

    fn check(
        &mut self,
        name: &Path,
        mut target: PathBuf,
        mut staging: PathBuf,
    ) -> Result<Destination> {
        let refuse =
            |why: &str| Err(Error::wrong_call(format!("cannot write {}: {why}", name.display())));
        if let Ok(existing) = fs::metadata(&target) {
            if !existing.is_file() {
                return refuse("it is not an ordinary file");
            }
            if Handle::from_path(&target).is_ok_and(|handle| self.inputs.contains(&handle)) {
                return refuse("it is the input; choose another name");
            }
            if existing.permissions().readonly() {
                return Err(failed(named(name, io::Error::other("it is read-only"))));
            }
            target = fs::canonicalize(&target).map_err(|error| failed(named(name, error)))?;
            staging = folder_of(&target).to_owned();
        }
        if self.planned.contains(&target) {
            return refuse("it is named for two outputs");
        }
        self.planned.push(target.clone());
        // A nameless file shows whether the folder takes writes, and cannot be left behind.
        tempfile::tempfile_in(&staging).map_err(|error| failed(named(name, error)))?;
        Ok(Destination { name: name.to_owned(), target, staging })
    }

    /// Starts the file for `destination`, under a hidden name beside it.
    pub fn create(&mut self, destination: &Destination) -> Result<OutputFile> {
        let create = || {
            let mut builder = tempfile::Builder::new();
            let staged = builder
                .prefix(".archipel-")
                .make_in(&destination.staging, |path| File::create_new(path))?;
            if let Ok(older) = fs::metadata(&destination.target) {
                staged.as_file().set_permissions(older.permissions())?;
            }
            Ok((staged.as_file().try_clone()?, staged))
        };
        let (file, staged) = create().map_err(|error| failed(named(&destination.name, error)))?;
        let staged_path = staged.path().to_owned();
        self.staged.push((staged, destination.clone()));
        Ok(OutputFile { file, name: destination.name.clone(), staged_path })
    }

    /// The hidden names of the files that have been started.
    pub fn unfinished(&self) -> Vec<PathBuf> {
        self.staged.iter().map(|(staged, _)| staged.path().to_owned()).collect()
    }

    /// Gives every file its name.
    pub fn commit(&mut self) -> Result<()> {
        let prepare = |staged: &NamedTempFile, target: &Path| match target.exists() {
            // An older file gives way only to one that a power cut would not take.
            true => staged.as_file().sync_data(),
            false => fs::create_dir_all(folder_of(target)),
        };
        for (staged, Destination { name, target, .. }) in &self.staged {
            prepare(staged, target).map_err(|error| failed(named(name, error)))?;
        }
        for (staged, Destination { name, target, .. }) in self.staged.drain(..) {
            staged.persist(target).map_err(|refusal| failed(named(&name, refusal.error)))?;
        }
        Ok(())
    }
}

impl OutputFile {
    /// Where the file is until the commit, for a library that opens it by itself.
    pub(super) fn staged_path(&self) -> &Path {
        &self.staged_path
    }

    /// Such a library's error, with the file's name.
    pub(super) fn fault(&self, error: impl std::error::Error + Send + Sync + 'static) -> Error {
        failed(named(&self.name, io::Error::other(error)))
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| named(&self.name, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for OutputFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to).map_err(|error| named(&self.name, error))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn named(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}
