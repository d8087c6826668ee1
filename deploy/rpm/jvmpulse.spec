# scripts/package defines `staged`, the finished files, and `release_version`.
%global __os_install_post %{nil}
%global _build_id_links none
%global _binary_payload w6.gzdio
%global _rpmfilename %%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm

Name: jvmpulse
Version: %{release_version}
Release: 1
Summary: Prometheus exporter for a JVM's CPU, threads and GC
License: see /usr/share/doc/jvmpulse/licenses
AutoReqProv: no

%description
Runs beside a JVM with nothing loaded into it.

%install
cp -a %{staged}/. %{buildroot}

# $1 counts the versions that will be installed. An upgrade keeps an administrator's choice to disable or stop the unit.
%post
if [ "$1" -eq 1 ] && command -v systemctl >/dev/null; then
  systemctl --quiet --no-reload enable jvmpulse.service || true
fi
if [ -d /run/systemd/system ]; then
  systemctl daemon-reload || true
  if [ "$1" -eq 1 ]; then action=start; else action=try-restart; fi
  systemctl "$action" jvmpulse.service || true
fi

%preun
if [ "$1" -eq 0 ] && command -v systemctl >/dev/null; then
  if [ -d /run/systemd/system ]; then systemctl stop jvmpulse.service || true; fi
  systemctl --quiet --no-reload disable jvmpulse.service || true
fi

%postun
if [ "$1" -eq 0 ] && [ -d /run/systemd/system ]; then
  systemctl daemon-reload || true
fi

%files
%dir /etc/jvmpulse
%config(noreplace) /etc/jvmpulse/jvmpulse.yml
/usr/bin/jvmpulse
/usr/lib/systemd/system/jvmpulse.service
/usr/share/bash-completion/completions/jvmpulse
/usr/share/fish/vendor_completions.d/jvmpulse.fish
/usr/share/zsh/site-functions/_jvmpulse
/usr/share/jvmpulse
%dir /usr/share/doc/jvmpulse
%license /usr/share/doc/jvmpulse/licenses
/usr/share/doc/jvmpulse/sbom.cdx.json
%doc /usr/share/man/man1/jvmpulse.1.gz
