//! Taking connections: only from the local network, only so many, and each only for so long.

use std::net::IpAddr;
use std::pin::pin;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use crate::limits::{CONNECTION_TIME, HEAD_TIME, MOST_CONNECTIONS, MOST_CONNECTIONS_A_DEVICE, MOST_HEAD_BYTES};

/// The pause after a failure to accept, as when the process has no file handles left.
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

/// Serves until the sender of `stopped` is dropped.
pub(crate) async fn serve(listener: TcpListener, router: Router, mut stopped: oneshot::Receiver<()>) {
    let mut open: Vec<(IpAddr, JoinHandle<()>)> = Vec::new();
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            _ = &mut stopped => return,
        };
        let Ok((stream, peer)) = accepted else {
            sleep(ACCEPT_RETRY).await;
            continue;
        };
        open.retain(|(_, task)| !task.is_finished());
        if is_welcome(peer.ip(), &open.iter().map(|&(ip, _)| ip).collect::<Vec<_>>()) {
            open.push((peer.ip(), tokio::spawn(answer(stream, router.clone()))));
        }
    }
}

fn is_welcome(peer: IpAddr, open: &[IpAddr]) -> bool {
    let own = open.iter().filter(|&&ip| ip == peer).count();
    vision::is_local_ip(peer) && open.len() < MOST_CONNECTIONS && own < MOST_CONNECTIONS_A_DEVICE
}

/// A connection that fails or times out concerns only its own page, which connects again.
async fn answer(stream: TcpStream, router: Router) {
    stream.set_nodelay(true).ok();
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_buf_size(MOST_HEAD_BYTES);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)));
    if timeout(CONNECTION_TIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        timeout(CONNECTION_TIME, connection).await.ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_local_devices_are_welcome_and_none_can_crowd_the_rest_out() {
        let [phone, other, outsider] = ["192.168.1.20", "10.0.0.3", "203.0.113.9"].map(|ip| ip.parse().unwrap());
        assert!(is_welcome(phone, &[]) && !is_welcome(outsider, &[]));
        let hogged = [phone; MOST_CONNECTIONS_A_DEVICE];
        assert!(!is_welcome(phone, &hogged) && is_welcome(other, &hogged));
        assert!(!is_welcome(other, &[phone; MOST_CONNECTIONS]));
    }
}
