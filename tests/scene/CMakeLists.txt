gridlens_test(scene SOURCES editing_test.cpp export_test.cpp layout_test.cpp playback_test.cpp runs.cpp story_test.cpp
              USES gridlens_session gridlens_test_support)
