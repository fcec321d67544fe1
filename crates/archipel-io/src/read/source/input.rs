//! Where a map's bytes come from.

use std::fs::File;
use std::io::{self, Chain, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use positioned_io::{ReadAt, Size, SizeCursor};

use crate::{Error, Result};

/// How much of the start is read to tell the format.
const HEAD_BYTES: usize = 4096;
/// A pipe that must be read out of order is kept in memory up to this size, and on disk beyond.
const MAX_SPOOL_IN_MEMORY: u64 = 32 << 20;

/// A file, standard input or any reader.
pub enum Input<'a> {
    /// A file or a named pipe. Files beside it (`.prj`, a world file) are read too.
    Path(PathBuf),
    /// Standard input.
    Stdin,
    /// Any stream of bytes.
    Reader(Box<dyn Read + Send + 'a>),
}

impl<'a> Input<'a> {
    /// The file at `path`.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self::Path(path.into())
    }

    /// The bytes that `reader` gives.
    pub fn reader(reader: impl Read + Send + 'a) -> Self {
        Self::Reader(Box::new(reader))
    }

    pub(crate) fn open(self) -> Result<Stream<'a>> {
        match self {
            Self::Path(path) => match File::open(&path).and_then(Stream::of_file) {
                Ok(stream) => Ok(Stream { path: Some(path), ..stream }),
                Err(source) => Err(Error::Open { path, source }),
            },
            #[cfg(unix)]
            Self::Stdin => {
                let descriptor = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned()?;
                Ok(Stream::of_file(descriptor.into())?)
            }
            #[cfg(not(unix))]
            Self::Stdin => Ok(Stream::new(Origin::Pipe(Box::new(io::stdin())))?),
            Self::Reader(reader) => Ok(Stream::new(Origin::Pipe(reader))?),
        }
    }
}

enum Origin<'a> {
    File(File),
    Pipe(Box<dyn Read + Send + 'a>),
}

impl Read for Origin<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.read(buffer),
            Self::Pipe(pipe) => {
                let len = pipe.read(buffer)?;
                // A terminal reports the end once for each Ctrl-D, and then waits for more.
                if len == 0 && !buffer.is_empty() {
                    *pipe = Box::new(io::empty());
                }
                Ok(len)
            }
        }
    }
}

/// An open input whose first bytes can be looked at before they are read.
pub(crate) struct Stream<'a> {
    bytes: Chain<Cursor<Vec<u8>>, Origin<'a>>,
    path: Option<PathBuf>,
}

impl<'a> Stream<'a> {
    fn of_file(mut file: File) -> io::Result<Self> {
        if file.metadata()?.is_file() && file.stream_position()? == 0 {
            return Self::new(Origin::File(file));
        }
        // A roomier pipe takes fewer turns with its writer. Any pipe will do, so failure is fine.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&file, 1 << 20);
        Self::new(Origin::Pipe(Box::new(file)))
    }

    fn new(mut origin: Origin<'a>) -> io::Result<Self> {
        let mut head = Vec::with_capacity(HEAD_BYTES);
        origin.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        Ok(Self { bytes: Cursor::new(head).chain(origin), path: None })
    }

    pub fn head(&self) -> &[u8] {
        self.bytes.get_ref().0.get_ref()
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn is_file(&self) -> bool {
        matches!(self.bytes.get_ref().1, Origin::File(_))
    }

    /// The whole input for reading at any position. What was read of a pipe past its head is
    /// gone, so positions count from `start`, the number of bytes read so far.
    pub fn into_store(mut self, start: u64) -> io::Result<Store> {
        if let Origin::File(file) = self.bytes.get_ref().1 {
            let len = file.metadata()?.len().saturating_sub(start);
            return Ok(Store { bytes: Arc::new(file.try_clone()?), start, len });
        }
        let mut bytes = Vec::new();
        let mut len = self.by_ref().take(MAX_SPOOL_IN_MEMORY).read_to_end(&mut bytes)? as u64;
        if len < MAX_SPOOL_IN_MEMORY {
            return Ok(Store { bytes: Arc::new(bytes), start: 0, len });
        }
        let mut file = tempfile::tempfile()?;
        file.write_all(&bytes)?;
        len += io::copy(&mut self, &mut file)?;
        Ok(Store { bytes: Arc::new(file), start: 0, len })
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.bytes.read(buffer)
    }
}

/// Bytes that any thread can read at any position.
#[derive(Clone)]
pub(crate) struct Store {
    bytes: Arc<dyn ReadAt + Send + Sync>,
    start: u64,
    len: u64,
}

impl Store {
    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn holds(&self, position: u64, len: u64) -> bool {
        position.checked_add(len).is_some_and(|end| end <= self.len)
    }

    pub fn read_at(&self, position: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.bytes.read_exact_at(self.start + position, buffer)
    }

    /// The bytes from `position` on.
    pub fn reader(&self, position: u64) -> SizeCursor<Self> {
        SizeCursor::new_pos(self.clone(), position)
    }
}

impl ReadAt for Store {
    fn read_at(&self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.bytes.read_at(self.start + position, buffer)
    }
}

impl Size for Store {
    fn size(&self) -> io::Result<Option<u64>> {
        Ok(Some(self.len))
    }
}
