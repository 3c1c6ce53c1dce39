#!/bin/sh
# Adds this copy of Dam Workbench to the user's application menu; --remove takes it off again.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/dam-workbench.desktop
type=$data/mime/packages/dam-workbench.xml

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$type"
else
    mkdir -p "$data/applications" "$data/mime/packages"
    cat > "$entry" <<END
[Desktop Entry]
Type=Application
Name=Dam Workbench
Comment=Settlement forecasts and compaction verdicts
Comment[zh_CN]=大坝沉降预测与压实质量评价
Exec="$here/dam-gui" %f
Icon=$here/icon.png
MimeType=application/x-damproj;
Categories=Science;Engineering;
StartupWMClass=Dam Workbench
END
    cat > "$type" <<END
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-damproj">
    <comment>Dam Workbench project</comment>
    <glob pattern="*.damproj"/>
  </mime-type>
</mime-info>
END
fi
if command -v update-mime-database > /dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database > /dev/null; then
    update-desktop-database "$data/applications"
fi
