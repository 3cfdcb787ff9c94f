//! Telling a camera in the room from a host on the internet, by its address alone.

use std::net::IpAddr;

/// The endings of names that only a home network gives out.
const LOCAL_DOMAINS: [&str; 6] = [".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain"];

/// Whether an address is on the local network. No name is looked up, since the answer could be forged.
pub(super) fn is_local(address: &str) -> bool {
    let host = host(address).to_ascii_lowercase();
    match host.parse() {
        Ok(ip) => is_local_ip(ip),
        Err(_) => {
            let is_one_word = host.starts_with(char::is_alphabetic) && !host.contains(['.', ':']);
            is_one_word || LOCAL_DOMAINS.iter().any(|domain| host.ends_with(domain))
        }
    }
}

/// Whether `ip` is this computer's, or of a kind that is not routed on the internet.
pub fn is_local_ip(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => ip.is_private() || ip.is_loopback() || ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_unique_local() || ip.is_loopback() || ip.is_unicast_link_local(),
    }
}

/// An address's scheme, any `NAME:PASSWORD`, its host and port, and the rest.
pub(super) fn parts(address: &str) -> (&str, Option<&str>, &str, &str) {
    let (scheme, rest) = address.split_once("://").unwrap_or(("", address));
    let (authority, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    match authority.rsplit_once('@') {
        Some((login, host)) => (scheme, Some(login), host, rest),
        None => (scheme, None, authority, rest),
    }
}

/// An address's host, with no port or brackets.
pub(super) fn host(address: &str) -> &str {
    let (_, _, host_and_port, _) = parts(address);
    match host_and_port.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next(),
        None => host_and_port.split(':').next(),
    }
    .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_cannot_be_on_the_internet_is_local() {
        for host in ["192.168.1.20:8080", "me:p@ss@10.0.0.2", "[fe80::1]:81", "localhost", "Phone.LOCAL", "phone"] {
            assert!(is_local(&format!("https://{host}/video")), "{host}");
        }
        for host in ["192.0.2.1", "10.0.0.2@camera.example", "10.0.0.2.example", "[2001:db8::1]", "3221225985", ""] {
            assert!(!is_local(&format!("https://{host}/10.0.0.2")), "{host}");
        }
    }
}
