//! A socket as timely sees it. Timely panics at any trouble and waits for ever on silence, so it is shown neither.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use timely::communication::allocator::zero_copy::stream::Stream;

/// A process that is alive says so every half second, whatever its work.
pub(super) const SILENCE: Duration = Duration::from_secs(20);

#[derive(Clone, Copy)]
pub(super) enum Trouble {
    Closed,
    Silent,
}

pub(super) struct Link {
    pub stream: TcpStream,
    pub process: usize,
    pub troubles: mpsc::Sender<(usize, Trouble)>,
    pub bytes_sent: Arc<AtomicU64>,
}

/// The thread that is told of the trouble ends the run.
fn wait_for_the_end() -> ! {
    loop {
        std::thread::park();
    }
}

impl Read for Link {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let trouble = loop {
            match self.stream.read(buffer).map_err(|error| error.kind()) {
                Ok(len @ 1..) => return Ok(len),
                Err(ErrorKind::Interrupted) => {}
                Err(ErrorKind::WouldBlock | ErrorKind::TimedOut) => break Trouble::Silent,
                _ => break Trouble::Closed,
            }
        };
        let _ = self.troubles.send((self.process, trouble));
        wait_for_the_end()
    }
}

impl Write for Link {
    /// The reading side reports a failure, after all that the peer had to say.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write_all(bytes).unwrap_or_else(|_| wait_for_the_end());
        self.bytes_sent.fetch_add(bytes.len() as u64, Relaxed);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Link {
    fn try_clone(&self) -> io::Result<Self> {
        let (troubles, bytes_sent) = (self.troubles.clone(), Arc::clone(&self.bytes_sent));
        Ok(Self { stream: self.stream.try_clone()?, process: self.process, troubles, bytes_sent })
    }

    fn set_nonblocking(&self, _: bool) -> io::Result<()> {
        Ok(())
    }

    fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        Ok(())
    }
}
