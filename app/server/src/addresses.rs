//! The addresses by which a phone may reach this computer.

use std::net::{IpAddr, Ipv4Addr};

/// Parts of the names of interfaces that lead to containers, virtual machines and VPNs, where no phone is.
const VIRTUAL: [&str; 10] = ["docker", "br-", "bridge", "virbr", "veth", "vmnet", "vmware", "vbox", "tun", "wg"];

/// This computer's IPv4 addresses on local networks, the likeliest first. With no network there is only the loopback.
pub fn local_addresses() -> Vec<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    ranked(interfaces.iter().map(|interface| (interface.name.as_str(), interface.ip())))
}

fn ranked<'a>(interfaces: impl Iterator<Item = (&'a str, IpAddr)>) -> Vec<IpAddr> {
    let rank = |(name, ip): (&str, IpAddr)| {
        let IpAddr::V4(v4) = ip else { return None };
        let is_virtual = VIRTUAL.iter().any(|part| name.to_lowercase().contains(part));
        // Home routers hand out 192.168 more often than anything else.
        (vision::is_local_ip(ip) && !ip.is_loopback()).then_some((
            is_virtual,
            !v4.is_private(),
            v4.octets()[0] != 192,
            ip,
        ))
    };
    let mut ranks: Vec<_> = interfaces.filter_map(rank).collect();
    ranks.sort();
    let mut addresses: Vec<IpAddr> = ranks.into_iter().map(|(.., ip)| ip).collect();
    if addresses.is_empty() {
        addresses.push(Ipv4Addr::LOCALHOST.into());
    }
    addresses
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(interfaces: &[(&'static str, &str)]) -> Vec<String> {
        let parsed = interfaces.iter().map(|&(name, ip)| (name, ip.parse().unwrap()));
        ranked(parsed).iter().map(ToString::to_string).collect()
    }

    #[test]
    fn the_wi_fi_comes_before_virtual_networks_and_no_public_address_is_offered() {
        let laptop = [
            ("lo", "127.0.0.1"),
            ("docker0", "172.17.0.1"),
            ("vEthernet (WSL)", "192.168.80.1"),
            ("eth0", "203.0.113.9"),
            ("wlan0", "10.0.0.7"),
            ("wlan0", "fe80::1"),
        ];
        assert_eq!(order(&laptop), ["10.0.0.7", "192.168.80.1", "172.17.0.1"]);
        assert_eq!(order(&laptop[..1]), ["127.0.0.1"]);
    }
}
