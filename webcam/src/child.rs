//! Running a driver where its crash or hang does no harm.

use std::io::{self, BufReader};
use std::process::{self, ChildStdin, Stdio};
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::protocol::{self, Reply, Request};
use crate::{Fault, driver};

/// The longest that a driver may take to tidy up, once it is no longer wanted.
pub(crate) const GRACE: Duration = Duration::from_secs(3);
const EXIT_POLL: Duration = Duration::from_millis(5);
/// Set in the environment of a process that is to be a driver.
const DRIVER_VARIABLE: &str = "BRIKSCOPE_WEBCAM_DRIVER";

static DRIVER_ARGUMENTS: OnceLock<Vec<String>> = OnceLock::new();

/// Lets this program's own executable run the drivers. Call it first in `main`: in a driver, it never returns.
///
/// Without it drivers run on threads, where one that aborts ends the program and one that hangs keeps its camera.
pub fn host_drivers() {
    // The argument only tells whoever lists the processes what this one is.
    host_drivers_with(&["webcam-driver"]);
}

/// [`host_drivers`], for a program that reaches this call only when it is given `arguments`.
pub fn host_drivers_with(arguments: &[&str]) {
    if env::var_os(DRIVER_VARIABLE).is_some() {
        serve_as_driver();
    }
    DRIVER_ARGUMENTS.get_or_init(|| arguments.iter().map(ToString::to_string).collect());
}

/// Does the job that comes on standard input, and ends the process.
fn serve_as_driver() -> ! {
    // Otherwise macOS would tell the player that brikscope has quit, while the game goes on.
    #[cfg(target_os = "macos")]
    let _ = signal_hook::flag::register_conditional_shutdown(
        signal_hook::consts::SIGABRT,
        1,
        std::sync::Arc::new(true.into()),
    );
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        let _ = protocol::read_requests(io::stdin().lock()).try_for_each(|request| sender.send(request));
        // The program has let go of the camera, or has died. A driver that hangs must not outlive it.
        drop(sender);
        thread::sleep(GRACE);
        process::exit(1);
    });
    driver::serve(&requests, &mut |reply| protocol::write_reply(&mut io::stdout().lock(), &reply).is_ok());
    process::exit(0)
}

/// A running driver. Dropping it kills it, and waits until its camera is free.
pub(crate) struct Child {
    worker: Worker,
    /// These come before the driver's next one is read, so it never runs more than a frame ahead.
    replies: Option<Receiver<Reply>>,
}

enum Worker {
    Process(process::Child, Option<ChildStdin>),
    Thread(thread::JoinHandle<()>, Option<Sender<Request>>),
}

impl Child {
    /// Starts a driver on `job`.
    pub(crate) fn start(job: Request) -> Result<Self, Fault> {
        let mut child = match DRIVER_ARGUMENTS.get() {
            Some(arguments) => Self::process(arguments).map_err(|cause| Fault::Other(cause.to_string()))?,
            None => Self::thread(),
        };
        child.send(job);
        Ok(child)
    }

    /// Gives a driver `job`, and waits up to `patience` for its one reply.
    pub(crate) fn ask(job: Request, patience: Duration) -> Result<Reply, Fault> {
        Self::start(job)?.reply(patience)?.ok_or(Fault::Silent)
    }

    /// Takes charge of a process whose output `read` turns into replies.
    pub(crate) fn reading(mut process: process::Child, read: impl FnOnce(SyncSender<Reply>) + Send + 'static) -> Self {
        let (sender, replies) = mpsc::sync_channel(0);
        thread::spawn(|| read(sender));
        let input = process.stdin.take();
        Self { worker: Worker::Process(process, input), replies: Some(replies) }
    }

    fn process(arguments: &[String]) -> io::Result<Self> {
        let mut command = system::background_command(env::current_exe()?);
        command.args(arguments).env(DRIVER_VARIABLE, "1");
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let mut output = BufReader::new(process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self::reading(process, move |replies| {
            let _ = std::iter::from_fn(|| protocol::read_reply(&mut output)).try_for_each(|reply| replies.send(reply));
        }))
    }

    fn thread() -> Self {
        let ((input, requests), (sender, replies)) = (mpsc::channel(), mpsc::sync_channel(0));
        let thread = thread::spawn(move || driver::serve(&requests, &mut |reply| sender.send(reply).is_ok()));
        Self { worker: Worker::Thread(thread, Some(input)), replies: Some(replies) }
    }

    /// A driver that has gone takes no request, and says so with its next reply.
    pub(crate) fn send(&mut self, request: Request) {
        match &mut self.worker {
            Worker::Process(_, Some(input)) => _ = protocol::write_request(input, &request),
            Worker::Thread(_, Some(input)) => _ = input.send(request),
            Worker::Process(_, None) | Worker::Thread(_, None) => {}
        }
    }

    /// The next reply, if one comes within `patience`.
    pub(crate) fn reply(&self, patience: Duration) -> Result<Option<Reply>, Fault> {
        match self.replies.as_ref().ok_or(Fault::Crashed)?.recv_timeout(patience) {
            Ok(Reply::Failed(fault)) => Err(fault),
            Ok(reply) => Ok(Some(reply)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(Fault::Crashed),
        }
    }

    /// Ends the requests, and gives the driver its time to end by itself.
    pub(crate) fn finish(&mut self) {
        self.replies = None;
        match &mut self.worker {
            Worker::Process(_, input) => *input = None,
            Worker::Thread(_, input) => *input = None,
        }
        // Even a killed process lives on for as long as it is stuck in the kernel.
        let asked = Instant::now();
        while !self.has_ended() && asked.elapsed() < GRACE {
            thread::sleep(EXIT_POLL);
        }
    }

    fn has_ended(&mut self) -> bool {
        match &mut self.worker {
            Worker::Process(process, _) => !matches!(process.try_wait(), Ok(None)),
            Worker::Thread(thread, _) => thread.is_finished(),
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if let Worker::Process(process, _) = &mut self.worker {
            // This fails only if it has already gone.
            let _ = process.kill();
        }
        self.finish();
    }
}
