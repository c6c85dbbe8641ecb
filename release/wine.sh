# shellcheck shell=bash
# Sets up a Windows under Wine in `$work`, with a JDK, Robocode and Python where their installers would put them.
install_packages wine wine64 g++-mingw-w64-x86-64-posix robocode python3-venv
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEPATH='C:\Python' LC_ALL=C.UTF-8
drive=$WINEPREFIX/drive_c
unset JAVA_HOME ROBOCODE_HOME

if [ ! -e "$drive/ready" ]; then
  WINEDLLOVERRIDES='mscoree,mshtml=' wine winecfg -v win10
  # Xvfb's screen has no refresh rate, and winit needs one. Without these extensions, Wine makes one up.
  for extension in UseXRandR UseXVidMode; do wine reg add 'HKCU\Software\Wine\X11 Driver' /v $extension /d N /f; done
  # Wine 8 lacks this library, from which Rust takes its random numbers.
  x86_64-w64-mingw32-gcc -shared -xc - -o "$drive/windows/system32/bcryptprimitives.dll" -ladvapi32 <<'C'
unsigned char SystemFunction036(void *, unsigned long);
int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }
C
  conda=(micromamba create --yes --quiet --platform win-64 --channel conda-forge --prefix)
  "${conda[@]}" "$work/jdk" openjdk=17
  "${conda[@]}" "$work/python" python=3.11
  mkdir -p "$drive/Program Files/Eclipse Adoptium" "$drive/robocode/libs"
  cp -rT "$work/jdk/Library/lib/jvm" "$drive/Program Files/Eclipse Adoptium/jdk-17"
  cp -rT "$work/python" "$drive/Python"
  cp "$work"/python/Library/bin/*.dll "$drive/Python"
  rm -f "$drive"/Python/{api-ms-*,ucrtbase}.dll
  python3 -m venv "$work/pip"
  "$work/pip/bin/pip" install --quiet --platform win_amd64 --python-version 3.11 --only-binary :all: \
    --target "$drive/Python/Lib/site-packages" robocode-tank-royale==1.4.0
  cp -rL /usr/share/games/robocode/robots "$drive/robocode"
  cp -L /usr/share/java/{robocode*,picocontainer,codesize}.jar "$drive/robocode/libs"
  touch "$drive/ready"
fi
