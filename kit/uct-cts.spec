# rpmbuild -tb uct-cts-VERSION.tar.xz, with the tarball of `meson dist`.
Name:           uct-cts
Version:        0.2.0
Release:        1%{?dist}
Summary:        Conformance suite for UCT, the transport layer of UCX
License:        BSD-3-Clause
Source0:        %{name}-%{version}.tar.xz

BuildRequires:  gcc
BuildRequires:  meson >= 0.61
BuildRequires:  python3
BuildRequires:  pkgconfig(cmocka)
BuildRequires:  pkgconfig(jansson) >= 2.11
BuildRequires:  pkgconfig(libdw)
BuildRequires:  pkgconfig(libibverbs)
BuildRequires:  pkgconfig(pmix)
BuildRequires:  pkgconfig(ucx) >= 1.12
Recommends:     iproute

# The command names the folder of the UCX that it was built for.
%global __brp_check_rpaths %{nil}

%description
uct-cts connects real processes over each transport of the installed UCX, and
checks active messages, put and get, atomic operations and connections. It must
be built again for each minor version of UCX.

%package devel
Summary:        Headers for plugins of uct-cts
Requires:       %{name}%{?_isa} = %{version}-%{release}
Requires:       pkgconfig(ucx)

%description devel
The headers and an example for cases, rules and known defects of your own.

%prep
%setup -q

%build
CFLAGS="%{optflags}" LDFLAGS="%{?build_ldflags}" meson setup build -Dselftest=false \
    --prefix=%{_prefix} --libdir=%{_libdir} --mandir=%{_mandir}
meson compile -C build

%install
DESTDIR=%{buildroot} meson install -C build

%files
%license LICENSE
%doc README.md CHANGELOG.md docs
%{_bindir}/uct-cts
%{_libdir}/libuct-cts.so.*
%{_mandir}/man1/uct-cts.1*

%files devel
%{_includedir}/uct-cts.h
%{_includedir}/uct-cts/
%{_libdir}/libuct-cts.so
%{_libdir}/pkgconfig/uct-cts.pc
%{_datadir}/uct-cts/
